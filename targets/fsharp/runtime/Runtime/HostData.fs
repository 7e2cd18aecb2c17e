// Copies between .NET's memory and tensors.
namespace Atenbind

open System
open System.Runtime.InteropServices
open Microsoft.FSharp.NativeInterop

/// An element of a bfloat16 tensor: the upper half of a float32.
[<Struct; NoComparison>]
type BFloat16 =
    { Bits: uint16 }

    /// Rounds to the nearest, and a tie to even.
    static member OfSingle(number: float32) =
        let bits = BitConverter.SingleToUInt32Bits number

        if Single.IsNaN number then
            { Bits = 0x7FC0us }
        else
            { Bits = uint16 ((bits + 0x7FFFu + (bits >>> 16 &&& 1u)) >>> 16) }

    static member op_Explicit(number: BFloat16) : float32 = BitConverter.UInt32BitsToSingle(uint32 number.Bits <<< 16)
    override number.ToString() = string (BFloat16.op_Explicit number)

/// An element of a complex64 tensor. System.Numerics.Complex is one of a complex128 tensor.
[<Struct; NoComparison>]
type Complex64(real: float32, imaginary: float32) =
    member _.Real = real
    member _.Imaginary = imaginary
    override _.ToString() = Numerics.Complex(float real, float imaginary).ToString()

module internal Elements =
    // By name, because old releases of libtorch lack some of them.
    let private dtypes =
        readOnlyDict
            [ for element, name in
                  [ typeof<bool>, "Bool"
                    typeof<int8>, "Int8"
                    typeof<int16>, "Int16"
                    typeof<int32>, "Int32"
                    typeof<int64>, "Int64"
                    typeof<uint8>, "UInt8"
                    typeof<uint16>, "UInt16"
                    typeof<uint32>, "UInt32"
                    typeof<uint64>, "UInt64"
                    typeof<Half>, "Float16"
                    typeof<BFloat16>, "BFloat16"
                    typeof<float32>, "Float32"
                    typeof<float>, "Float64"
                    typeof<Complex64>, "Complex64"
                    typeof<Numerics.Complex>, "Complex128" ] do
                  match Enum.TryParse<ScalarType> name with
                  | true, dtype -> element, int64 dtype
                  | _ -> () ]

    let dtypeOf name (element: Type) =
        match dtypes.TryGetValue element with
        | true, dtype -> dtype
        | _ -> raise (TorchException(ErrorKind.Value, name, "this libtorch has no dtype for " + element.FullName))

    let private bytes (data: nativeptr<'T>) (count: int) =
        Slot(Tag.Bytes, int64 (NativePtr.toNativeInt data), int64 count * int64 sizeof<'T>)

    let copyIn (data: ReadOnlySpan<'T>) (shape: Ints) : Tensor =
        let dtype = dtypeOf "tensor" typeof<'T>
        use start = fixed &MemoryMarshal.GetReference data
        let call = Call.Start(Shim.FromHost).As "tensor"
        call.Add(bytes start data.Length).Int(dtype).IntList(shape).Run(1).TakeTensor()

    let count<'T> name (tensor: Tensor) : int64 =
        let dtype = dtypeOf name typeof<'T>
        Call.Start(Shim.HostLength).As(name).Tensor(tensor).Int(dtype).Run(1).TakeInt()

    let copyOut name (tensor: Tensor) (buffer: Span<'T>) : unit =
        let dtype = dtypeOf name typeof<'T>
        use start = fixed &MemoryMarshal.GetReference buffer
        Call.Start(Shim.CopyToHost).As(name).Tensor(tensor).Int(dtype).Add(bytes start buffer.Length).Run()

[<AutoOpen>]
module HostData =
    type torch with
        /// Copies row-major data into a new CPU tensor, of one dimension unless a shape is given.
        /// The dtype is that of the elements, so F#'s float gives float64.
        static member tensor<'T when 'T: unmanaged>(data: ReadOnlySpan<'T>, ?shape: Ints) : Tensor =
            Elements.copyIn data (defaultArg shape (Ints.op_Implicit [ data.Length ]))

        /// Copies row-major data into a new CPU tensor, of one dimension unless a shape is given.
        /// The dtype is that of the elements, so F#'s float gives float64.
        static member tensor<'T when 'T: unmanaged>(data: seq<'T>, ?shape: Ints) : Tensor =
            let items =
                match data with
                | :? array<'T> as items -> items
                | _ -> Seq.toArray data

            Elements.copyIn (ReadOnlySpan items) (defaultArg shape (Ints.op_Implicit [ items.Length ]))

        /// Copies row-major data into a new CPU tensor of a shape, which may be [].
        static member tensor<'T when 'T: unmanaged>(data: seq<'T>, shape: int list) : Tensor =
            torch.tensor<'T> (data, ?shape = Some(Ints.op_Implicit shape))

        /// Copies a matrix, such as one from array2D, into a new CPU tensor.
        static member tensor<'T when 'T: unmanaged>(data: 'T[,]) : Tensor =
            let first = &Runtime.CompilerServices.Unsafe.As<byte, 'T>(&MemoryMarshal.GetArrayDataReference data)
            let shape = Ints.op_Implicit [ data.GetLength 0; data.GetLength 1 ]
            Elements.copyIn (MemoryMarshal.CreateReadOnlySpan(&first, data.Length)) shape

    type Tensor with
        /// Copies the elements to the start of a buffer of their type, in row-major order.
        member tensor.copy_to<'T when 'T: unmanaged>(buffer: Span<'T>) : unit =
            Elements.copyOut "copy_to" tensor buffer

        /// Copies the elements to the start of an array of their type, in row-major order.
        member tensor.copy_to<'T when 'T: unmanaged>(buffer: 'T[]) : unit =
            Elements.copyOut "copy_to" tensor (Span buffer)

        /// Returns the elements in row-major order. The type must be that of the dtype.
        member tensor.to_array<'T when 'T: unmanaged>() : 'T[] =
            let count = Elements.count<'T> "to_array" tensor

            if count > int64 Array.MaxLength then
                let reason = string count + " elements do not fit in a .NET array"
                raise (TorchException(ErrorKind.Value, "to_array", reason))

            let items = GC.AllocateUninitializedArray<'T>(int count)
            Elements.copyOut "to_array" tensor (Span items)
            items

        /// Returns the only element. The type must be that of the dtype; `float tensor` converts.
        member tensor.to_item<'T when 'T: unmanaged>() : 'T =
            match Elements.count<'T> "to_item" tensor with
            | 1L ->
                let item = Array.zeroCreate<'T> 1
                Elements.copyOut "to_item" tensor (Span item)
                item[0]
            | count ->
                let reason = "the tensor has " + string count + " elements, not one"
                raise (TorchException(ErrorKind.Value, "to_item", reason))
