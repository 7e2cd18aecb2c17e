/// Tensors as lists of lists, and their rows.
// This comes after HostData, so that a list whose items have no type yet is taken for a flat one.
[<AutoOpen>]
module Atenbind.Nested

open System
open System.Collections
open System.Collections.Generic
open Microsoft.FSharp.Reflection

let private itemTypeOf (collection: Type) =
    Seq.append [ collection ] (collection.GetInterfaces())
    |> Seq.tryFind (fun each -> each.IsGenericType && each.GetGenericTypeDefinition() = typedefof<seq<_>>)
    |> Option.map _.GenericTypeArguments[0]

/// The types of collection from the outermost in, and that of the elements.
let rec private findLevels (outer: Type) : Type list * Type =
    match itemTypeOf outer with
    | Some item when item <> outer ->
        let levels, element = findLevels item
        outer :: levels, element
    | _ -> [], outer

// Reflection takes longer than the rest of a small literal does.
let private knownLevels = Runtime.CompilerServices.ConditionalWeakTable<Type, Type list * Type>()

let private levelsOf (outer: Type) = knownLevels.GetValue(outer, fun each -> findLevels each)

let private refuse kind name (reason: string) = raise (TorchException(kind, name, reason))

/// Returns the size of each level, and the elements in row-major order.
let private flatten (depth: int) (data: IEnumerable) : int64[] * ArrayList =
    let lengths, elements = ResizeArray<int64>(), ArrayList()

    let rec visit (level: int) (items: IEnumerable) =
        let place = lengths.Count
        lengths.Add(if isNull items then -1L else 0L)

        for item in (if isNull items then [||] :> IEnumerable else items) do
            lengths[place] <- lengths[place] + 1L
            if level = depth then elements.Add item |> ignore else visit (level + 1) (downcast item)

    visit 1 data
    let call = Call.Start(Shim.NestedShape).As("tensor").IntArray(lengths.ToArray())
    call.Repeated(0L, depth).Run(1).TakeIntList(), elements

/// Makes a list or an array of its items.
let private builderOf (collection: Type) : obj[] -> obj =
    if collection.IsArray then
        fun items ->
            let typed = Array.CreateInstanceFromArrayType(collection, items.Length)
            Array.Copy(items, typed, items.Length)
            typed
    elif collection.IsGenericType && collection.GetGenericTypeDefinition() = typedefof<list<_>> then
        let cases = FSharpType.GetUnionCases collection
        let empty, cons = FSharpValue.MakeUnion(cases[0], [||]), FSharpValue.PreComputeUnionConstructor cases[1]
        fun items -> Array.foldBack (fun item rest -> cons [| item; rest |]) items empty
    else
        refuse ErrorKind.Type "tolist" $"a {collection.Name} is neither a list nor an array"

let private nest (levels: Type list) (shape: int64[]) (elements: IEnumerator) : obj =
    let builders = levels |> List.map builderOf |> Array.ofList

    let rec build level =
        if level < shape.Length then
            builders[level] (Array.init (Checked.int shape[level]) (fun _ -> build (level + 1)))
        else
            elements.MoveNext() |> ignore
            elements.Current

    build 0

type torch with
    /// Copies nested lists, arrays or sequences into a new CPU tensor, of their shape unless another is given.
    /// The dtype is that of the elements, so F#'s float gives float64.
    [<CompiledName("torch__tensor")>]
    static member tensor<'Row when 'Row :> IEnumerable>(data: seq<'Row>, ?shape: Ints) : Tensor =
        let levels, element = levelsOf typeof<seq<'Row>>
        let sizes, elements = flatten levels.Length data
        Elements.copyArrayIn (elements.ToArray element) (defaultArg shape (Ints.op_Implicit sizes))

type Tensor with
    /// Returns the elements as the lists or arrays that the type asks for, nested once for each dimension:
    /// `let rows: float32 list list = x.tolist ()`. The innermost type must be that of the dtype.
    [<CompiledName("Tensor__tolist")>]
    member tensor.tolist<'Nested>() : 'Nested =
        let levels, element = levelsOf typeof<'Nested>
        let shape = Call.Start(Shim.Shape).As("tolist").Tensor(tensor).Run(1).TakeIntList()

        if shape.Length <> levels.Length then
            let reason = $"the tensor has {shape.Length} dimensions, but the type of the result has {levels.Length}"
            refuse ErrorKind.Type "tolist" reason

        nest levels shape ((Elements.copyArrayOut "tolist" element tensor).GetEnumerator()) |> unbox

    /// Lets `for row in tensor do` go along the first dimension. Each row is a view.
    [<CompiledName("Tensor__GetEnumerator")>]
    member tensor.GetEnumerator() : IEnumerator<Tensor> =
        (Call.Start(Shim.RowsOf).As("for").Tensor(tensor).Run(1).TakeTensorList() :> seq<Tensor>).GetEnumerator()
