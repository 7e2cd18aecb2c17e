// C#'s declarations of the runtime's own members, where it cannot use F#'s as they are.
#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using static Atenbind.CSharp.Conversions;

namespace Atenbind.CSharp;

/// <summary>The runtime's part of the members of torch.</summary>
public static class RuntimeOfTorch
{
    extension(torch)
    {
        /// <summary>Turns inference mode on until the end of the block.</summary>
        public static IDisposable inference_mode() => torch.inference_mode(Some(true));

        /// <summary>Makes a CPU tensor of no dimensions. The dtype is that of the number.</summary>
        public static Tensor tensor<T>(T data)
            where T : unmanaged => torch.tensor<T>([data], []);

        /// <summary>
        /// Copies row-major data into a new CPU tensor, of one dimension unless a shape is given. The dtype is that of
        /// the elements, so a double gives float64.
        /// </summary>
        public static Tensor tensor<T>(ReadOnlySpan<T> data, Sizes? shape = null)
            where T : unmanaged => HostData.torch__tensor(data, Option(shape?.ToInts(1)));

        /// <summary>Copies row-major data into a new CPU tensor, of one dimension unless a shape is given.</summary>
        public static Tensor tensor<T>(IEnumerable<T> data, Sizes? shape = null)
            where T : unmanaged => HostData.torch__tensor(data, Option(shape?.ToInts(1)));

        /// <summary>Copies a matrix into a new CPU tensor.</summary>
        public static Tensor tensor<T>(T[,] data)
            where T : unmanaged => HostData.torch__tensor(data);

        /// <summary>Copies rows of one length into a new CPU tensor.</summary>
        public static Tensor tensor<T>(T[][] data)
            where T : unmanaged => Nested.torch__tensor(data, null);

        /// <summary>Copies matrices of one shape into a new CPU tensor.</summary>
        public static Tensor tensor<T>(T[][][] data)
            where T : unmanaged => Nested.torch__tensor(data, null);

        /// <summary>
        /// Makes a CPU tensor over row-major memory, of one dimension unless a shape is given. Nothing is copied: the
        /// memory stays pinned until the tensor and all its views are gone.
        /// </summary>
        public static Tensor from_buffer<T>(Memory<T> data, Sizes? shape = null)
            where T : unmanaged => SharedData.torch__from_buffer(data, Option(shape?.ToInts(1)));

        /// <summary>Makes a CPU tensor over a row-major array, as over its memory.</summary>
        public static Tensor from_buffer<T>(T[] data, Sizes? shape = null)
            where T : unmanaged => torch.from_buffer(data.AsMemory(), shape);

        /// <summary>Takes over a DLManagedTensor*, whose deleter is called when its last view is gone.</summary>
        public static Tensor from_dlpack(nint managed) => SharedData.torch__from_dlpack(managed);
    }
}

/// <summary>The runtime's part of the members of Tensor.</summary>
public static class RuntimeOfTensor
{
    extension(Tensor tensor)
    {
        /// <summary>Copies the elements to the start of a buffer of their type, in row-major order.</summary>
        public void copy_to<T>(Span<T> buffer)
            where T : unmanaged => HostData.Tensor__copy_to(tensor, buffer);

        /// <summary>Returns the elements in row-major order. The type must be that of the dtype.</summary>
        public T[] to_array<T>()
            where T : unmanaged => HostData.Tensor__to_array<T>(tensor);

        /// <summary>Returns the only element. The type must be that of the dtype; a cast converts.</summary>
        public T to_item<T>()
            where T : unmanaged => HostData.Tensor__to_item<T>(tensor);

        /// <summary>Returns the elements as arrays nested once for each dimension, such as float[][].</summary>
        public TArrays tolist<TArrays>() => Nested.Tensor__tolist<TArrays>(tensor);

        /// <summary>Lets foreach go along the first dimension. Each row is a view.</summary>
        public IEnumerator<Tensor> GetEnumerator() => Nested.Tensor__GetEnumerator(tensor);

        /// <summary>Gives a function the elements of a contiguous CPU tensor, to read or write.</summary>
        public TResult borrow_data<T, TResult>(DataReader<T, TResult> body)
            where T : unmanaged => SharedData.Tensor__borrow_data(tensor, body);

        /// <summary>Gives an action the elements of a contiguous CPU tensor, to read or write.</summary>
        public void borrow_data<T>(Action<Span<T>> body)
            where T : unmanaged =>
            tensor.borrow_data((Span<T> items) =>
            {
                body(items);
                return 0;
            });

        /// <summary>Returns a DLManagedTensor* over the same memory. Whoever takes it must call its deleter.</summary>
        public nint to_dlpack() => SharedData.Tensor__to_dlpack(tensor);
    }
}

/// <summary>The runtime's part of the members of its other types.</summary>
public static class RuntimeOfOthers
{
    extension(TensorIndex)
    {
        /// <summary>Python's start:stop:step, which leaves out stop.</summary>
        public static TensorIndex Slice(long? start = null, long? stop = null, long? step = null) =>
            TensorIndex.Slice(Option(start), Option(stop), Option(step));
    }

    extension(Value)
    {
        /// <summary>Makes a dict of named values, such as a checkpoint.</summary>
        public static Value Of(IEnumerable<KeyValuePair<string, Value>> entries) =>
            Value.Of(entries.Select(entry => Tuple.Create(entry.Key, entry.Value)));
    }
}
