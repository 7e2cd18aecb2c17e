namespace Atenbind

open System

/// What stands between a tensor's brackets: an integer, a bool, a tensor, a list of integers or
/// bools, a list of such lists, or one of the members here.
[<Sealed>]
type TensorIndex private (value: Value) =
    member internal _.Value = value

    /// Python's start:stop:step, which leaves out stop.
    static member Slice(?start: int64, ?stop: int64, ?step: int64) =
        let part = Option.map Value.Int >> Option.defaultValue Value.None
        TensorIndex(Value.Tuple [ part start; part stop; part step ])

    /// The first `count`, or all if there are fewer.
    static member First(count: int64) = TensorIndex.Slice(0L, TensorIndex.Counted("First", count))

    /// The last `count`, or all if there are fewer. For none, x[-count ..] would be all.
    static member Last(count: int64) =
        match TensorIndex.Counted("Last", count) with
        | 0L -> TensorIndex.Slice(0L, 0L)
        | count -> TensorIndex.Slice(-count)

    static member private Counted(name: string, count: int64) : int64 =
        if count < 0L then
            raise (TorchException(ErrorKind.Value, "TensorIndex." + name, "the count " + string count + " is negative"))

        count

    /// Integers or bools in any collections, nested to any depth. Those of one or two levels need no wrapping.
    static member List(items: Collections.IEnumerable) =
        let rec convert (item: obj) =
            Runtime.CompilerServices.RuntimeHelpers.EnsureSufficientExecutionStack()

            match item with
            | :? int as place -> Value.Int(int64 place)
            | :? int64 as place -> Value.Int place
            | :? bool as flag -> Value.Bool flag
            | :? Array as matrix when matrix.Rank > 1 -> refuse "has a multidimensional array: use torch.tensor"
            | :? string -> refuse "has a string"
            | :? Collections.IEnumerable as items -> Value.List [ for item in items -> convert item ]
            | null -> refuse "has a null"
            | _ -> refuse ("has a " + item.GetType().Name)

        and refuse problem =
            raise (TorchException(ErrorKind.Type, "TensorIndex.List", "a list of integers or bools " + problem))

        TensorIndex(convert items)

    /// Python's ..., which stands for all the dimensions that no other index names.
    static member Ellipsis = TensorIndex(Value.String "...")

    /// Python's None, which adds a dimension of size one.
    static member NewAxis = TensorIndex Value.None

    /// F#'s first..last, which includes last. If -1 counted from the end, x[.. n - 1] would be all for n = 0.
    static member internal Range(first: int option, last: int option) =
        if last |> Option.exists (fun last -> last < 0) then
            let remedy = "write TensorIndex.First n for the first n, or TensorIndex.Slice to count from the end"
            raise (TorchException(ErrorKind.Index, "[]", $"a range cannot end at {last.Value}: {remedy}"))

        TensorIndex.Slice(?start = Option.map int64 first, ?stop = (last |> Option.map (fun last -> int64 last + 1L)))

    /// Lets a plain `int` stand for it.
    static member op_Implicit(place: int) = TensorIndex(Value.Int(int64 place))

    /// Lets a plain `int64` stand for it.
    static member op_Implicit(place: int64) = TensorIndex(Value.Int place)

    /// Lets a plain `bool` stand for it.
    static member op_Implicit(flag: bool) = TensorIndex(Value.Bool flag)

    /// Lets a plain `Tensor` stand for it.
    static member op_Implicit(places: Tensor) = TensorIndex(Value.Tensor places)

    /// Lets a plain `int list` stand for it.
    static member op_Implicit(places: int list) = TensorIndex.List places

    /// Lets a plain `int[]` stand for it.
    static member op_Implicit(places: int[]) = TensorIndex.List places

    /// Lets a plain `int64 list` stand for it.
    static member op_Implicit(places: int64 list) = TensorIndex.List places

    /// Lets a plain `int64[]` stand for it.
    static member op_Implicit(places: int64[]) = TensorIndex.List places

    /// Lets a plain `bool list` stand for it.
    static member op_Implicit(flags: bool list) = TensorIndex.List flags

    /// Lets a plain `bool[]` stand for it.
    static member op_Implicit(flags: bool[]) = TensorIndex.List flags

    /// Lets a plain `int list list` stand for it.
    static member op_Implicit(places: int list list) = TensorIndex.List places

    /// Lets a plain `int[][]` stand for it.
    static member op_Implicit(places: int[][]) = TensorIndex.List places

    /// Lets a plain `int64 list list` stand for it.
    static member op_Implicit(places: int64 list list) = TensorIndex.List places

    /// Lets a plain `int64[][]` stand for it.
    static member op_Implicit(places: int64[][]) = TensorIndex.List places

    /// Lets a plain `bool list list` stand for it.
    static member op_Implicit(flags: bool list list) = TensorIndex.List flags

    /// Lets a plain `bool[][]` stand for it.
    static member op_Implicit(flags: bool[][]) = TensorIndex.List flags

/// What is assigned through a tensor's brackets. Pass a tensor or a plain number for it.
[<Sealed>]
type TensorOrNumber private (value: Value) =
    member internal _.Value = value

    /// Lets a plain `Tensor` stand for it.
    static member op_Implicit(tensor: Tensor) = TensorOrNumber(Value.Tensor tensor)

    /// Lets a plain `bool` stand for it.
    static member op_Implicit(flag: bool) = TensorOrNumber(Value.Bool flag)

    /// Lets a plain `int` stand for it.
    static member op_Implicit(number: int) = TensorOrNumber(Value.Int(int64 number))

    /// Lets a plain `int64` stand for it.
    static member op_Implicit(number: int64) = TensorOrNumber(Value.Int number)

    /// Lets a plain `uint64` stand for it.
    static member op_Implicit(number: uint64) = TensorOrNumber(Value.Unsigned number)

    /// Lets a plain `float32` stand for it.
    static member op_Implicit(number: float32) = TensorOrNumber(Value.Float(float number))

    /// Lets a plain `float` stand for it.
    static member op_Implicit(number: float) = TensorOrNumber(Value.Float number)

    /// Lets a plain `Numerics.Complex` stand for it.
    static member op_Implicit(number: Numerics.Complex) = TensorOrNumber(Value.Complex number)

module internal Indices =
    let private start id name (tensor: Tensor) (indices: TensorIndex[]) =
        Call.Start(id).As(name).Tensor(tensor).AnyList(indices |> Array.map _.Value)

    let ofTensors (tensors: Tensor[]) : TensorIndex[] = [| for tensor in tensors -> TensorIndex.op_Implicit tensor |]
    let get tensor indices = (start Shim.IndexGet "[]" tensor indices).Run(1).TakeTensor()

    let set tensor indices (value: TensorOrNumber) =
        (start Shim.IndexSet "[] <-" tensor indices).Any(value.Value).Run()

// A getter and a setter may differ in type only if they are in different modules.
// The overloads for Tensor[] matter too: F# converts a list literal only in an overloaded call.
/// Assignment through a tensor's brackets.
[<AutoOpen>]
module Assignment =
    type Tensor with
        /// Python's tensor[indices] = value.
        member tensor.Item
            with set ([<ParamArray>] indices: TensorIndex[]) (value: TensorOrNumber) = Indices.set tensor indices value

        /// Python's tensor[indices] = value.
        member tensor.Item
            with set ([<ParamArray>] indices: Tensor[]) (value: Tensor) =
                Indices.set tensor (Indices.ofTensors indices) (TensorOrNumber.op_Implicit value)

/// Reading through a tensor's brackets.
[<AutoOpen>]
module Indexing =
    type Tensor with
        /// Python's tensor[indices].
        member tensor.Item
            with get ([<ParamArray>] indices: TensorIndex[]): Tensor = Indices.get tensor indices

        /// Python's tensor[indices].
        member tensor.Item
            with get ([<ParamArray>] indices: Tensor[]): Tensor =
                Indices.get tensor (Indices.ofTensors indices)
