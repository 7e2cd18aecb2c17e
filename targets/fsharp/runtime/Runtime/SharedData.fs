namespace Atenbind

open System

/// Works on a tensor's own elements. Pass a lambda for it.
type DataReader<'T, 'Result> = delegate of Span<'T> -> 'Result

/// Memory that .NET and libtorch use together, with no copy.
[<AutoOpen>]
module SharedData =
    let private share (data: Memory<'T>) (shape: Ints option) : Tensor =
        let dtype = Elements.dtypeOf "from_buffer" typeof<'T>
        let call, pin = Call.Start(Shim.FromBuffer).As "from_buffer", Pin(data.Pin())
        let bytes = call.OfPinned(pin, int64 data.Length * int64 sizeof<'T>)
        let shape = defaultArg shape (Ints.op_Implicit [ data.Length ])
        call.Add(bytes).Loan(pin).Int(dtype).IntList(shape).Run(1).TakeTensor()

    type torch with
        /// Makes a CPU tensor over row-major memory, of one dimension unless a shape is given. Nothing is copied:
        /// the memory stays pinned until the tensor and all its views are gone.
        [<CompiledName("torch__from_buffer")>]
        static member from_buffer<'T when 'T: unmanaged>(data: Memory<'T>, ?shape: Ints) : Tensor = share data shape

        /// Makes a CPU tensor over a row-major array, of one dimension unless a shape is given. Nothing is copied:
        /// the array stays pinned until the tensor and all its views are gone.
        [<CompiledName("torch__from_buffer")>]
        static member from_buffer<'T when 'T: unmanaged>(data: 'T[], ?shape: Ints) : Tensor = share (Memory data) shape

        /// Takes over a DLManagedTensor*, whose deleter is called when the tensor and all its views are gone.
        [<CompiledName("torch__from_dlpack")>]
        static member from_dlpack(managed: nativeint) : Tensor =
            Call.Start(Shim.FromDlpack).As("from_dlpack").Int(int64 managed).Run(1).TakeTensor()

    type Tensor with
        /// Gives a function the elements of a contiguous CPU tensor, to read or write. The type must be that of
        /// the dtype. They stay valid until it returns, even if the tensor is released.
        [<CompiledName("Tensor__borrow_data")>]
        member tensor.borrow_data<'T, 'Result when 'T: unmanaged>(body: DataReader<'T, 'Result>) : 'Result =
            let dtype = Elements.dtypeOf "borrow_data" typeof<'T>

            // With no scope, since another thread could end that while the span is in use.
            let call =
                use _ = Block.EnterApart(0UL, Block.ModesOf Block.Current)
                Call.Start(Shim.BorrowData).As("borrow_data").Tensor(tensor).Int(dtype).Run 3

            let address, count, borrow = call.TakeInt(), call.TakeInt(), Slot.toHandle (call.Take())

            try
                if count > int64 Int32.MaxValue then
                    let reason = string count + " elements do not fit in a span"
                    raise (TorchException(ErrorKind.Value, "borrow_data", reason))

                body.Invoke(Span<'T>(IntPtr(address).ToPointer(), int count))
            finally
                Native.atb_free borrow |> ignore

        /// Returns a DLManagedTensor* that shares the tensor's memory. Whoever takes it must call its deleter.
        [<CompiledName("Tensor__to_dlpack")>]
        member tensor.to_dlpack() : nativeint =
            nativeint (Call.Start(Shim.ToDlpack).As("to_dlpack").Tensor(tensor).Run(1).TakeInt())
