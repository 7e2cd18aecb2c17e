namespace Atenbind

open System
open System.Runtime.InteropServices

/// Copies between .NET's memory and tensors.
[<AutoOpen>]
module HostData =
    type torch with
        /// Copies row-major data into a new CPU tensor, of one dimension unless a shape is given.
        /// The dtype is that of the elements, so F#'s float gives float64.
        [<CompiledName("torch__tensor")>]
        static member tensor<'T when 'T: unmanaged>(data: ReadOnlySpan<'T>, ?shape: Ints) : Tensor =
            Elements.copyIn data (defaultArg shape (Ints.op_Implicit [ data.Length ]))

        /// Copies row-major data into a new CPU tensor, of one dimension unless a shape is given.
        /// The dtype is that of the elements, so F#'s float gives float64.
        [<CompiledName("torch__tensor")>]
        static member tensor<'T when 'T: unmanaged>(data: seq<'T>, ?shape: Ints) : Tensor =
            let items =
                match data with
                | :? array<'T> as items -> items
                | _ -> Seq.toArray data

            Elements.copyIn (ReadOnlySpan items) (defaultArg shape (Ints.op_Implicit [ items.Length ]))

        /// Copies row-major data into a new CPU tensor of a shape, which may be [].
        static member tensor<'T when 'T: unmanaged>(data: seq<'T>, shape: int list) : Tensor =
            torch.tensor<'T> (data, ?shape = Some(Ints.op_Implicit shape))

        /// Makes a tensor with no dimensions. The dtype is that of the number, so F#'s float gives float64.
        static member tensor(number: float) : Tensor = torch.tensor ([ number ], List.empty<int>)

        /// Makes a tensor of float32 with no dimensions.
        static member tensor(number: float32) : Tensor = torch.tensor ([ number ], List.empty<int>)

        /// Makes a tensor of int32 with no dimensions.
        static member tensor(number: int) : Tensor = torch.tensor ([ number ], List.empty<int>)

        /// Makes a tensor of int64 with no dimensions.
        static member tensor(number: int64) : Tensor = torch.tensor ([ number ], List.empty<int>)

        /// Makes a tensor of bool with no dimensions.
        static member tensor(flag: bool) : Tensor = torch.tensor ([ flag ], List.empty<int>)

        /// Copies a matrix, such as one from array2D, into a new CPU tensor.
        [<CompiledName("torch__tensor")>]
        static member tensor<'T when 'T: unmanaged>(data: 'T[,]) : Tensor =
            let first = &Runtime.CompilerServices.Unsafe.As<byte, 'T>(&MemoryMarshal.GetArrayDataReference data)
            let shape = Ints.op_Implicit [ data.GetLength 0; data.GetLength 1 ]
            Elements.copyIn (MemoryMarshal.CreateReadOnlySpan(&first, data.Length)) shape

    type Tensor with
        /// Copies the elements to the start of a buffer of their type, in row-major order.
        [<CompiledName("Tensor__copy_to")>]
        member tensor.copy_to<'T when 'T: unmanaged>(buffer: Span<'T>) : unit =
            Elements.copyOut "copy_to" tensor buffer

        /// Copies the elements to the start of an array of their type, in row-major order.
        [<CompiledName("Tensor__copy_to")>]
        member tensor.copy_to<'T when 'T: unmanaged>(buffer: 'T[]) : unit =
            Elements.copyOut "copy_to" tensor (Span buffer)

        /// Returns the elements in row-major order. The type must be that of the dtype.
        [<CompiledName("Tensor__to_array")>]
        member tensor.to_array<'T when 'T: unmanaged>() : 'T[] =
            let count = Elements.count<'T> "to_array" tensor

            if count > int64 Array.MaxLength then
                let reason = string count + " elements do not fit in a .NET array"
                raise (TorchException(ErrorKind.Value, "to_array", reason))

            let items = GC.AllocateUninitializedArray<'T>(int count)
            Elements.copyOut "to_array" tensor (Span items)
            items

        /// Returns the only element. The type must be that of the dtype; `float tensor` converts.
        [<CompiledName("Tensor__to_item")>]
        member tensor.to_item<'T when 'T: unmanaged>() : 'T =
            match Elements.count<'T> "to_item" tensor with
            | 1L ->
                let item = Array.zeroCreate<'T> 1
                Elements.copyOut "to_item" tensor (Span item)
                item[0]
            | count ->
                let reason = "the tensor has " + string count + " elements, not one"
                raise (TorchException(ErrorKind.Value, "to_item", reason))
