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

    static member private Start(symbol: string) : Call = Call.Start(Shim.Arithmetic).As(symbol).String symbol

    static member private Apply(symbol, left: Tensor, right: Tensor) =
        let call = Tensor.Start symbol
        Tensor.Take(call.Add(call.OfHandle left).Add(call.OfHandle right).Run 1)

    static member private Apply(symbol, left: Tensor, right: Scalar) =
        let call = Tensor.Start symbol
        Tensor.Take(call.Add(call.OfHandle left).Scalar(right).Run 1)

    static member private Apply(symbol, left: Scalar, right: Tensor) =
        let call = Tensor.Start symbol
        Tensor.Take(call.Scalar(left).Add(call.OfHandle right).Run 1)

    static member (~-)(operand: Tensor) =
        let call = Call.Start(Shim.ArithmeticNegate).As "-"
        Tensor.Take(call.Add(call.OfHandle operand).Run 1)

    // F# does not convert the operands of an operator, so each type of number has its overloads.
    static member (+)(left: Tensor, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: int) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: int64) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: uint64) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: float32) = Tensor.Apply("+", left, right)
    static member (+)(left: Tensor, right: float) = Tensor.Apply("+", left, right)
    static member (+)(left: int, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: int64, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: uint64, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: float32, right: Tensor) = Tensor.Apply("+", left, right)
    static member (+)(left: float, right: Tensor) = Tensor.Apply("+", left, right)

    static member (-)(left: Tensor, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: int) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: int64) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: uint64) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: float32) = Tensor.Apply("-", left, right)
    static member (-)(left: Tensor, right: float) = Tensor.Apply("-", left, right)
    static member (-)(left: int, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: int64, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: uint64, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: float32, right: Tensor) = Tensor.Apply("-", left, right)
    static member (-)(left: float, right: Tensor) = Tensor.Apply("-", left, right)

    static member (*)(left: Tensor, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: int) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: int64) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: uint64) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: float32) = Tensor.Apply("*", left, right)
    static member (*)(left: Tensor, right: float) = Tensor.Apply("*", left, right)
    static member (*)(left: int, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: int64, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: uint64, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: float32, right: Tensor) = Tensor.Apply("*", left, right)
    static member (*)(left: float, right: Tensor) = Tensor.Apply("*", left, right)

    static member (/)(left: Tensor, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: int) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: int64) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: uint64) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: float32) = Tensor.Apply("/", left, right)
    static member (/)(left: Tensor, right: float) = Tensor.Apply("/", left, right)
    static member (/)(left: int, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: int64, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: uint64, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: float32, right: Tensor) = Tensor.Apply("/", left, right)
    static member (/)(left: float, right: Tensor) = Tensor.Apply("/", left, right)

    static member (%)(left: Tensor, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: int) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: int64) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: uint64) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: float32) = Tensor.Apply("%", left, right)
    static member (%)(left: Tensor, right: float) = Tensor.Apply("%", left, right)
    static member (%)(left: int, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: int64, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: uint64, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: float32, right: Tensor) = Tensor.Apply("%", left, right)
    static member (%)(left: float, right: Tensor) = Tensor.Apply("%", left, right)

    static member Pow(left: Tensor, right: Tensor) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: int) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: int64) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: uint64) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: float32) = Tensor.Apply("**", left, right)
    static member Pow(left: Tensor, right: float) = Tensor.Apply("**", left, right)

    // By name, because a binding for a subset of the operators may lack `item`.
    member private tensor.Ask(name: string, operator: string) : Scalar =
        let call = Call.Start(Shim.CallOperator).As(name).String operator
        let operands = Slot.ofItems call Tag.List [| tensor |] call.OfHandle
        call.Add(operands).Omitted().Run(1).TakeScalarList()[0]

    member private tensor.ToScalar(name: string) : Scalar =
        try
            tensor.Ask(name, "aten::item")
        with :? TorchException as error when error.Kind = ErrorKind.Runtime ->
            match tensor.Ask(name, "aten::numel") with
            | Scalar.Int count when count <> 1L ->
                raise (TorchException(ErrorKind.Value, name, "the tensor has " + string count + " elements, not one"))
            | _ -> reraise ()

    static member private Real(name: string, scalar: Scalar) : float =
        match scalar with
        | Scalar.Bool flag -> if flag then 1.0 else 0.0
        | Scalar.Int number -> float number
        | Scalar.Unsigned number -> float number
        | Scalar.Float number -> number
        | Scalar.Complex _ -> raise (TorchException(ErrorKind.Value, name, "a complex number is not a real one"))

    member private tensor.ToInt64(name: string) : int64 =
        match tensor.ToScalar name with
        | Scalar.Int number -> number
        | Scalar.Unsigned number -> Checked.int64 number
        | other -> Checked.int64 (Tensor.Real(name, other))

    /// Lets `float tensor` read a tensor of one element, whatever its real dtype.
    static member op_Explicit(tensor: Tensor) : float = Tensor.Real("float", tensor.ToScalar "float")

    static member op_Explicit(tensor: Tensor) : float32 = float32 (Tensor.Real("float32", tensor.ToScalar "float32"))
    static member op_Explicit(tensor: Tensor) : int64 = tensor.ToInt64 "int64"
    static member op_Explicit(tensor: Tensor) : int = Checked.int (tensor.ToInt64 "int")

    static member op_Explicit(tensor: Tensor) : uint64 =
        match tensor.ToScalar "uint64" with
        | Scalar.Int number -> Checked.uint64 number
        | Scalar.Unsigned number -> number
        | other -> Checked.uint64 (Tensor.Real("uint64", other))
