namespace Atenbind

/// An array of numbers, of any number of dimensions, on any device.
[<Sealed; StructuredFormatDisplay("{Text}")>]
type Tensor internal (id: uint64, scoped: bool) =
    inherit Handle(id, scoped)

    /// Whether this is a result that its operator did not compute. It passes as None.
    member tensor.is_absent = tensor.Id = 0UL

    static member internal Take(call: Call) = new Tensor(Slot.toHandle (call.Take()), call.Scoped)

    member private tensor.Text = tensor.ToString()

    // Debuggers and loggers call this on anything, so it does not raise for a freed tensor.
    override tensor.ToString() =
        try
            let call = Call.Start Shim.ToText
            call.Add(call.OfHandle tensor).Omitted().Omitted().Run(1).TakeString()
        with :? TorchException as error when error.Kind = ErrorKind.Handle ->
            if tensor.is_absent then "tensor(absent)" else "tensor(freed)"

    static member private Apply(symbol, left: Tensor, right: Tensor) =
        let call = Call.Start(Shim.Arithmetic).String symbol
        Tensor.Take(call.Add(call.OfHandle left).Add(call.OfHandle right).Run 1)

    static member private Apply(symbol, left: Tensor, right: Scalar) =
        let call = Call.Start(Shim.Arithmetic).String symbol
        Tensor.Take(call.Add(call.OfHandle left).Scalar(right).Run 1)

    static member private Apply(symbol, left: Scalar, right: Tensor) =
        let call = Call.Start(Shim.Arithmetic).String symbol
        Tensor.Take(call.Scalar(left).Add(call.OfHandle right).Run 1)

    static member (~-)(operand: Tensor) =
        let call = Call.Start Shim.ArithmeticNegate
        Tensor.Take(call.Add(call.OfHandle operand).Run 1)

    // F# does not convert the operands of an operator, so each type of number has its overloads.
    static member (+)(left: Tensor, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: int) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: int64) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: float32) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: float) = Tensor.Apply("+", left, right)
    static member (+)(left: int, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: int64, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: float32, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: float, right: Tensor) = Tensor.Apply("+", left, right)

    static member (-)(left: Tensor, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: int) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: int64) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: float32) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: float) = Tensor.Apply("-", left, right)
    static member (-)(left: int, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: int64, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: float32, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: float, right: Tensor) = Tensor.Apply("-", left, right)

    static member (*)(left: Tensor, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: int) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: int64) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: float32) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: float) = Tensor.Apply("*", left, right)
    static member (*)(left: int, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: int64, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: float32, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: float, right: Tensor) = Tensor.Apply("*", left, right)

    static member (/)(left: Tensor, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: int) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: int64) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: float32) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: float) = Tensor.Apply("/", left, right)
    static member (/)(left: int, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: int64, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: float32, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: float, right: Tensor) = Tensor.Apply("/", left, right)

    static member (%)(left: Tensor, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: int) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: int64) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: float32) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: float) = Tensor.Apply("%", left, right)
    static member (%)(left: int, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: int64, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: float32, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: float, right: Tensor) = Tensor.Apply("%", left, right)

    static member Pow(left: Tensor, right: Tensor) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: int) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: int64) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: float32) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: float) = Tensor.Apply("**", left, right)

    // By name, because a binding for a subset of the operators may lack `item`.
    member private tensor.ToScalar() =
        let call = Call.Start(Shim.CallOperator).String "aten::item"
        let operands = Slot.ofItems call Tag.List [| tensor |] call.OfHandle
        call.Add(operands).Omitted().Run(1).TakeScalarList()[0]

    /// Lets `float tensor` read a tensor of one element, whatever its real dtype.
    static member op_Explicit(tensor: Tensor) : float =
        match tensor.ToScalar() with
        | Scalar.Bool flag -> if flag then 1.0 else 0.0
        | Scalar.Int number -> float number
        | Scalar.Float number -> number
        | Scalar.Complex _ -> raise (TorchException(ErrorKind.Value, "item", "a complex number is not a real one"))

    static member op_Explicit(tensor: Tensor) : int64 =
        match tensor.ToScalar() with
        | Scalar.Int number -> number
        | _ -> Checked.int64 (Tensor.op_Explicit tensor: float)

    static member op_Explicit(tensor: Tensor) : float32 = float32 (Tensor.op_Explicit tensor: float)
    static member op_Explicit(tensor: Tensor) : int = Checked.int (Tensor.op_Explicit tensor: int64)
