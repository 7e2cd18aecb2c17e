// The types of arguments. F# applies op_Implicit at a method call, so callers seldom name them.
namespace Atenbind

open System
open System.Numerics

/// Where a tensor's elements are: a kind of device, and perhaps which one of that kind.
[<Struct; StructuredFormatDisplay("{Text}")>]
type Device private (kind: DeviceType, index: int option) =
    new(kind: DeviceType) = Device(kind, None)
    new(kind: DeviceType, index: int) = Device(kind, (if index = -1 then None else Some index))

    member _.Type = kind

    /// None stands for the current device of that kind.
    member _.Index = index

    static member CPU = Device DeviceType.CPU
    static member op_Implicit(kind: DeviceType) = Device kind

    member private device.Text = device.ToString()

    override _.ToString() =
        let name = kind.ToString().ToLowerInvariant()

        match index with
        | Some index -> name + ":" + string index
        | None -> name

/// A number that keeps its kind, which decides the dtype of a result. Pass a plain number for it.
[<Struct; RequireQualifiedAccess; NoComparison>]
type Scalar =
    | Bool of flag: bool
    | Int of integer: int64
    | Float of real: float
    | Complex of complex: Complex
    /// A plain number or a result is this only if it is too large for Int.
    | Unsigned of unsigned: uint64

    static member op_Implicit(value: bool) = Bool value
    static member op_Implicit(value: int) = Int(int64 value)
    static member op_Implicit(value: int64) = Int value
    static member op_Implicit(value: uint64) = if int64 value < 0L then Unsigned value else Int(int64 value)
    static member op_Implicit(value: float32) = Float(float value)
    static member op_Implicit(value: float) = Float value
    static member op_Implicit(value: Numerics.Complex) = Complex value

/// Sizes, dimensions or other integers. Pass a list, an array or a sequence of int or int64 for it.
[<Struct; NoComparison; NoEquality>]
type Ints private (items: obj) =
    member internal _.Items = items

    static member op_Implicit(items: int list) = Ints items
    static member op_Implicit(items: int64 list) = Ints items
    static member op_Implicit(items: int[]) = Ints items
    static member op_Implicit(items: int64[]) = Ints items
    static member op_Implicit(items: seq<int>) = Ints(Seq.toArray items)
    static member op_Implicit(items: seq<int64>) = Ints(Seq.toArray items)

/// An argument that may be None although it is required, or has another default.
/// Pass a plain value for it, an option, or Optional.None.
[<Struct; RequireQualifiedAccess; NoComparison; NoEquality>]
type Optional<'T> =
    | None
    | Some of 'T

    static member op_Implicit(value: 'T) : Optional<'T> = Optional.Some value

    static member op_Implicit(value: 'T option) : Optional<'T> =
        match value with
        | Option.Some value -> Optional.Some value
        | Option.None -> Optional.None

    // F# applies one conversion at most, so each chain of two is spelled out.
    static member op_Implicit(value: int) = Optional.Some(int64 value)
    static member op_Implicit(value: int) = Optional.Some(float value)
    static member op_Implicit(value: DeviceType) = Optional.Some(Device value)
    static member op_Implicit(value: bool) = Optional.Some(Scalar.Bool value)
    static member op_Implicit(value: int) = Optional.Some(Scalar.Int(int64 value))
    static member op_Implicit(value: int64) = Optional.Some(Scalar.Int value)
    static member op_Implicit(value: uint64) = Optional.Some(Scalar.op_Implicit value)
    static member op_Implicit(value: float32) = Optional.Some(Scalar.Float(float value))
    static member op_Implicit(value: float) = Optional.Some(Scalar.Float value)
    static member op_Implicit(value: Complex) = Optional.Some(Scalar.Complex value)
    static member op_Implicit(items: int list) = Optional.Some(Ints.op_Implicit items)
    static member op_Implicit(items: int64 list) = Optional.Some(Ints.op_Implicit items)
    static member op_Implicit(items: int[]) = Optional.Some(Ints.op_Implicit items)
    static member op_Implicit(items: int64[]) = Optional.Some(Ints.op_Implicit items)
    static member op_Implicit(items: seq<int>) = Optional.Some(Ints.op_Implicit items)
    static member op_Implicit(items: seq<int64>) = Optional.Some(Ints.op_Implicit items)
    static member op_Implicit(items: float list) = Optional.Some(items :> seq<float>)
    static member op_Implicit(items: float[]) = Optional.Some(items :> seq<float>)
    static member op_Implicit(items: string list) = Optional.Some(items :> seq<string>)
    static member op_Implicit(items: string[]) = Optional.Some(items :> seq<string>)
