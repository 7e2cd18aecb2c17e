/// Open this module for `2.0 ** x`. F#'s own operator asks only its left side how to raise it. With this one, F#
/// cannot guess that an exponent with no annotation is a float, so it is not opened by itself.
module Atenbind.Powers

/// The overloads of the operator. `?<-` is the one operator of three operands, and F# resolves it at each use.
type Power =
    /// Chooses these overloads.
    | Power

    /// F#'s own operator.
    static member inline (?<-)(_: obj, left: ^T, right: ^Exponent) : ^T = left ** right

    /// F#'s own operator.
    static member (?<-)(_: Power, left: float, right: float) = left ** right

    /// Raises a number to each element.
    static member (?<-)(_: Power, left: float, right: Tensor) = Tensor.Raise(Scalar.Float left, right)

    /// Raises a number to each element.
    static member (?<-)(_: Power, left: float32, right: Tensor) = Tensor.Raise(Scalar.Float(float left), right)

    /// Raises a number to each element.
    static member (?<-)(_: Power, left: int, right: Tensor) = Tensor.Raise(Scalar.Int(int64 left), right)

    /// Raises a number to each element.
    static member (?<-)(_: Power, left: int64, right: Tensor) = Tensor.Raise(Scalar.Int left, right)

/// F#'s `**`, which also raises a number to a tensor.
let inline ( ** ) left right = (?<-) Power left right
