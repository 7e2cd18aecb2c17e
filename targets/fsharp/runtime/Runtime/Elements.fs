// The types of a tensor's elements, and copies of them.
namespace Atenbind

open System
open System.Runtime.InteropServices
open Microsoft.FSharp.NativeInterop

/// An element of a bfloat16 tensor: the upper half of a float32.
[<Struct; NoComparison>]
type BFloat16 =
    {
        /// The sign, the exponent and seven bits of fraction.
        Bits: uint16
    }

    /// Rounds to the nearest, and a tie to even.
    static member OfSingle(number: float32) =
        let bits = BitConverter.SingleToUInt32Bits number

        if Single.IsNaN number then
            { Bits = 0x7FC0us }
        else
            { Bits = uint16 ((bits + 0x7FFFu + (bits >>> 16 &&& 1u)) >>> 16) }

    /// Lets `float32 number` widen it, which is exact.
    static member op_Explicit(number: BFloat16) : float32 = BitConverter.UInt32BitsToSingle(uint32 number.Bits <<< 16)

    /// Prints it as a float32.
    override number.ToString() = string (BFloat16.op_Explicit number)

/// An element of a complex64 tensor. System.Numerics.Complex is one of a complex128 tensor.
[<Struct; NoComparison>]
type Complex64
    /// Makes one of its two parts.
    (real: float32, imaginary: float32) =

    /// The real part.
    member _.Real = real

    /// The imaginary part.
    member _.Imaginary = imaginary

    /// Prints it as a Complex.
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

    let private asBytes (items: Array) (element: Type) =
        let size = Runtime.CompilerServices.RuntimeHelpers.SizeOf element.TypeHandle
        MemoryMarshal.CreateSpan(&MemoryMarshal.GetArrayDataReference items, Checked.(*) items.Length size)

    let private copyInAs dtype (data: ReadOnlySpan<'T>) (shape: Ints) : Tensor =
        use start = fixed &MemoryMarshal.GetReference data
        let call = Call.Start(Shim.FromHost).As "tensor"
        call.Add(bytes start data.Length).Int(dtype).IntList(shape).Run(1).TakeTensor()

    let private copyOutAs name dtype (tensor: Tensor) (buffer: Span<'T>) : unit =
        use start = fixed &MemoryMarshal.GetReference buffer
        Call.Start(Shim.CopyToHost).As(name).Tensor(tensor).Int(dtype).Add(bytes start buffer.Length).Run()

    let private countAs name dtype (tensor: Tensor) : int64 =
        Call.Start(Shim.HostLength).As(name).Tensor(tensor).Int(dtype).Run(1).TakeInt()

    let copyIn (data: ReadOnlySpan<'T>) shape = copyInAs (dtypeOf "tensor" typeof<'T>) data shape
    let count<'T> name tensor = countAs name (dtypeOf name typeof<'T>) tensor
    let copyOut name tensor (buffer: Span<'T>) = copyOutAs name (dtypeOf name typeof<'T>) tensor buffer

    /// For a type of element that is known only at run time.
    let copyArrayIn (items: Array) (shape: Ints) : Tensor =
        let element = items.GetType().GetElementType()
        let dtype = dtypeOf "tensor" element
        copyInAs dtype (Span.op_Implicit (asBytes items element)) shape

    /// For a type of element that is known only at run time.
    let copyArrayOut name (element: Type) (tensor: Tensor) : Array =
        let dtype = dtypeOf name element
        let items = Array.CreateInstance(element, Checked.int (countAs name dtype tensor))
        copyOutAs name dtype tensor (asBytes items element)
        items
