namespace Atenbind

open System

/// What stands between a tensor's brackets: an integer, a bool, a tensor, a list of integers, or
/// one of the members here.
[<Sealed>]
type TensorIndex private (value: Value) =
    member internal _.Value = value

    /// Python's start:stop:step, which leaves out stop.
    static member Slice(?start: int64, ?stop: int64, ?step: int64) =
        let part = Option.map Value.Int >> Option.defaultValue Value.None
        TensorIndex(Value.Tuple [ part start; part stop; part step ])

    /// Python's ..., which stands for all the dimensions that no other index names.
    static member Ellipsis = TensorIndex(Value.String "...")

    /// Python's None, which adds a dimension of size one.
    static member NewAxis = TensorIndex Value.None

    /// F#'s first..last, which includes last.
    static member internal Range(first: int option, last: int option) =
        let stop = last |> Option.filter ((<>) -1) |> Option.map (fun last -> int64 last + 1L)
        TensorIndex.Slice(?start = Option.map int64 first, ?stop = stop)

    static member private Places(places: seq<int64>) =
        TensorIndex(Value.List [ for place in places -> Value.Int place ])

    static member op_Implicit(place: int) = TensorIndex(Value.Int(int64 place))
    static member op_Implicit(place: int64) = TensorIndex(Value.Int place)
    static member op_Implicit(flag: bool) = TensorIndex(Value.Bool flag)
    static member op_Implicit(places: Tensor) = TensorIndex(Value.Tensor places)
    static member op_Implicit(places: int list) = TensorIndex.Places(Seq.map int64 places)
    static member op_Implicit(places: int[]) = TensorIndex.Places(Seq.map int64 places)
    static member op_Implicit(places: int64 list) = TensorIndex.Places places
    static member op_Implicit(places: int64[]) = TensorIndex.Places places

/// What is assigned through a tensor's brackets. Pass a tensor or a plain number for it.
[<Sealed>]
type TensorOrNumber private (value: Value) =
    member internal _.Value = value

    static member op_Implicit(tensor: Tensor) = TensorOrNumber(Value.Tensor tensor)
    static member op_Implicit(flag: bool) = TensorOrNumber(Value.Bool flag)
    static member op_Implicit(number: int) = TensorOrNumber(Value.Int(int64 number))
    static member op_Implicit(number: int64) = TensorOrNumber(Value.Int number)
    static member op_Implicit(number: float32) = TensorOrNumber(Value.Float(float number))
    static member op_Implicit(number: float) = TensorOrNumber(Value.Float number)
    static member op_Implicit(number: Numerics.Complex) = TensorOrNumber(Value.Complex number)

module internal Indices =
    let private start id (tensor: Tensor) (indices: TensorIndex[]) =
        Call.Start(id).Tensor(tensor).AnyList(indices |> Array.map _.Value)

    let ofTensors (tensors: Tensor[]) : TensorIndex[] = [| for tensor in tensors -> TensorIndex.op_Implicit tensor |]
    let get tensor indices = (start Shim.IndexGet tensor indices).Run(1).TakeTensor()
    let set tensor indices (value: TensorOrNumber) = (start Shim.IndexSet tensor indices).Any(value.Value).Run()

// A getter and a setter may differ in type only if they are in different modules.
// The overloads for Tensor[] matter too: F# converts a list literal only in an overloaded call.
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
