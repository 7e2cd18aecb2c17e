// The types of arguments. F# applies op_Implicit at a method call, so callers seldom name them.
namespace Atenbind

open System
open System.Numerics

/// Where a tensor's elements are: a kind of device, and perhaps which one of that kind.
[<Struct; StructuredFormatDisplay("{Text}")>]
type Device private (kind: DeviceType, index: int option) =
    /// The current device of a kind.
    new(kind: DeviceType) = Device(kind, None)

    /// One device of a kind. The index -1 stands for the current one.
    new(kind: DeviceType, index: int) = Device(kind, (if index = -1 then None else Some index))

    /// The kind of device.
    member _.Type = kind

    /// None stands for the current device of that kind.
    member _.Index = index

    /// The host's processor and memory.
    static member CPU = Device DeviceType.CPU

    /// Lets a call take a plain `DeviceType` for it.
    static member op_Implicit(kind: DeviceType) = Device kind

    member private device.Text = device.ToString()

    /// Its name in PyTorch, such as "cuda:0".
    override _.ToString() =
        let name = kind.ToString().ToLowerInvariant()

        match index with
        | Some index -> name + ":" + string index
        | None -> name

/// A number that keeps its kind, which decides the dtype of a result. Pass a plain number for it.
[<Struct; RequireQualifiedAccess; NoComparison>]
type Scalar =
    /// A truth value.
    | Bool of flag: bool
    /// An integer.
    | Int of integer: int64
    /// A real number.
    | Float of real: float
    /// A complex number.
    | Complex of complex: Complex
    /// A plain number or a result is this only if it is too large for Int.
    | Unsigned of unsigned: uint64

    /// Lets a call take a plain `bool` for it.
    static member op_Implicit(value: bool) = Bool value

    /// Lets a call take a plain `int` for it.
    static member op_Implicit(value: int) = Int(int64 value)

    /// Lets a call take a plain `int64` for it.
    static member op_Implicit(value: int64) = Int value

    /// Lets a call take a plain `uint64` for it.
    static member op_Implicit(value: uint64) = if int64 value < 0L then Unsigned value else Int(int64 value)

    /// Lets a call take a plain `float32` for it.
    static member op_Implicit(value: float32) = Float(float value)

    /// Lets a call take a plain `float` for it.
    static member op_Implicit(value: float) = Float value

    /// Lets a call take a plain `Numerics.Complex` for it.
    static member op_Implicit(value: Numerics.Complex) = Complex value

/// Sizes, dimensions or other integers. Pass a list, an array or a sequence of int or int64 for it.
[<Struct; NoComparison; NoEquality>]
type Ints private (items: obj) =
    member internal _.Items = items

    /// Lets a call take a plain `int list` for it.
    static member op_Implicit(items: int list) = Ints items

    /// Lets a call take a plain `int64 list` for it.
    static member op_Implicit(items: int64 list) = Ints items

    /// Lets a call take a plain `int[]` for it.
    static member op_Implicit(items: int[]) = Ints items

    /// Lets a call take a plain `int64[]` for it.
    static member op_Implicit(items: int64[]) = Ints items

    /// Lets a call take a plain `seq<int>` for it.
    static member op_Implicit(items: seq<int>) = Ints(Seq.toArray items)

    /// Lets a call take a plain `seq<int64>` for it.
    static member op_Implicit(items: seq<int64>) = Ints(Seq.toArray items)

/// An argument that may be None although it is required, or has another default.
/// Pass a plain value for it, an option, or Optional.None.
[<Struct; RequireQualifiedAccess; NoComparison; NoEquality>]
type Optional<'T> =
    /// Python's None.
    | None
    /// A value.
    | Some of 'T

    /// Lets a call take a plain `'T` for it.
    static member op_Implicit(value: 'T) : Optional<'T> = Optional.Some value

    /// Lets a call take a plain `'T option` for it.
    static member op_Implicit(value: 'T option) : Optional<'T> =
        match value with
        | Option.Some value -> Optional.Some value
        | Option.None -> Optional.None

    // F# applies one conversion at most, so each chain of two is spelled out.
    /// Lets a call take a plain `int` for it.
    static member op_Implicit(value: int) = Optional.Some(int64 value)

    /// Lets a call take a plain `int` for it.
    static member op_Implicit(value: int) = Optional.Some(float value)

    /// Lets a call take a plain `DeviceType` for it.
    static member op_Implicit(value: DeviceType) = Optional.Some(Device value)

    /// Lets a call take a plain `bool` for it.
    static member op_Implicit(value: bool) = Optional.Some(Scalar.Bool value)

    /// Lets a call take a plain `int` for it.
    static member op_Implicit(value: int) = Optional.Some(Scalar.Int(int64 value))

    /// Lets a call take a plain `int64` for it.
    static member op_Implicit(value: int64) = Optional.Some(Scalar.Int value)

    /// Lets a call take a plain `uint64` for it.
    static member op_Implicit(value: uint64) = Optional.Some(Scalar.op_Implicit value)

    /// Lets a call take a plain `float32` for it.
    static member op_Implicit(value: float32) = Optional.Some(Scalar.Float(float value))

    /// Lets a call take a plain `float` for it.
    static member op_Implicit(value: float) = Optional.Some(Scalar.Float value)

    /// Lets a call take a plain `Complex` for it.
    static member op_Implicit(value: Complex) = Optional.Some(Scalar.Complex value)

    /// Lets a call take a plain `int list` for it.
    static member op_Implicit(items: int list) = Optional.Some(Ints.op_Implicit items)

    /// Lets a call take a plain `int64 list` for it.
    static member op_Implicit(items: int64 list) = Optional.Some(Ints.op_Implicit items)

    /// Lets a call take a plain `int[]` for it.
    static member op_Implicit(items: int[]) = Optional.Some(Ints.op_Implicit items)

    /// Lets a call take a plain `int64[]` for it.
    static member op_Implicit(items: int64[]) = Optional.Some(Ints.op_Implicit items)

    /// Lets a call take a plain `seq<int>` for it.
    static member op_Implicit(items: seq<int>) = Optional.Some(Ints.op_Implicit items)

    /// Lets a call take a plain `seq<int64>` for it.
    static member op_Implicit(items: seq<int64>) = Optional.Some(Ints.op_Implicit items)

    /// Lets a call take a plain `float list` for it.
    static member op_Implicit(items: float list) = Optional.Some(items :> seq<float>)

    /// Lets a call take a plain `float[]` for it.
    static member op_Implicit(items: float[]) = Optional.Some(items :> seq<float>)

    /// Lets a call take a plain `string list` for it.
    static member op_Implicit(items: string list) = Optional.Some(items :> seq<string>)

    /// Lets a call take a plain `string[]` for it.
    static member op_Implicit(items: string[]) = Optional.Some(items :> seq<string>)
