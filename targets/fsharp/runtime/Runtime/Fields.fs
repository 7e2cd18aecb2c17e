/// The module that the fields of a model make.
[<AutoOpen>]
module Atenbind.Fields

open System
open System.Collections
open System.Reflection
open Microsoft.FSharp.Reflection

let private declared =
    BindingFlags.Instance ||| BindingFlags.Public ||| BindingFlags.NonPublic ||| BindingFlags.DeclaredOnly

let rec private fieldsOfType (owner: Type) : FieldInfo list =
    match owner with
    | null -> []
    | owner -> fieldsOfType owner.BaseType @ (owner.GetFields declared |> List.ofArray |> List.sortBy _.MetadataToken)

// The compilers call the field of a property Name@ or <Name>k__BackingField.
let private nameOf (field: FieldInfo) = field.Name.TrimStart('<').Split('@', '>').[0]

/// The type of the items of a finite collection.
let private itemType (value: obj) =
    value.GetType().GetInterfaces()
    |> Array.tryFind (fun each ->
        each.IsGenericType && each.GetGenericTypeDefinition() = typedefof<Generic.IReadOnlyCollection<obj>>)
    |> Option.map (fun collection -> collection.GenericTypeArguments[0])

let private isEntry (item: Type) =
    item.IsGenericType && item.GetGenericTypeDefinition() = typedefof<Generic.KeyValuePair<obj, obj>>

let private caseFields (value: obj) =
    match value with
    | null
    | :? Handle
    | :? IEnumerable -> []
    | _ when FSharpType.IsUnion(value.GetType(), true) ->
        let case, items = FSharpValue.GetUnionFields(value, value.GetType(), true)
        List.ofSeq (Seq.zip (case.GetFields()) items)
    | _ -> []

// A case of one field, such as Some, adds nothing to the key.
let rec private unwrapped (value: obj) =
    match caseFields value with
    | [ _, only ] -> unwrapped only
    | _ -> value

let private numbered (items: IEnumerable) =
    [ for index, item in Seq.indexed (Seq.cast<obj> items) -> string index, item ]

let private keyed (entries: IEnumerable) =
    let part (entry: obj) name = entry.GetType().GetProperty(name: string).GetValue entry
    [ for entry in entries -> string (part entry "Key"), part entry "Value" ]

let private ownFields (value: obj) =
    [ for field in fieldsOfType (value.GetType()) do
          if not ((nameOf field).StartsWith '_') then
              torch.field_key (nameOf field), field.GetValue value ]

// A lazy sequence may never end, and another class may hold anything, so neither is entered.
let private fieldsOf (value: obj) : (string * obj) list =
    match value with
    | :? nn.Model -> ownFields value
    | :? Array as items when items.GetType().GetElementType().IsPrimitive -> []
    | :? IDictionary as entries -> [ for key in entries.Keys -> string key, entries[key] ]
    | :? IEnumerable as items ->
        match itemType value with
        | Some item when isEntry item -> keyed items
        | Some item when not item.IsPrimitive -> numbered items
        | None when (value :? ICollection) -> numbered items
        | _ -> []
    | _ when FSharpType.IsTuple(value.GetType()) -> numbered (FSharpValue.GetTupleFields value)
    | _ when FSharpType.IsRecord(value.GetType(), true) -> ownFields value
    | _ -> [ for field, item in caseFields value -> torch.field_key field.Name, item ]

let private emptyModule (value: obj) =
    match value with
    | :? nn.Layer as layer ->
        nn.define_module (
            layer.GetType().Name,
            fun self ->
                self.set_forward layer.forward
                self.Dispose()
        )
    | :? nn.Model -> nn.new_module (value.GetType().Name)
    | _ -> nn.new_module ()

/// Gives None for a value that holds no layer and no tensor. One among `parents` has led here.
let rec private moduleOf (parents: obj list) (fields: (string * obj) list) (value: obj) : nn.Module option =
    let made = lazy (emptyModule value)

    for key, item in fields do
        match unwrapped item with
        | null -> ()
        | :? Tensor as tensor -> made.Value.add_tensor (key, tensor)
        | :? nn.AnyModule as child -> made.Value.add(key, child).Dispose()
        | item when value :: parents |> List.exists (LanguagePrimitives.PhysicalEquality item) -> ()
        | item ->
            for child in Option.toList (moduleOf (value :: parents) (fieldsOf item) item) do
                made.Value.add(key, child).Dispose()
                child.Dispose()

    if made.IsValueCreated || (value :? nn.Layer) then Some made.Value else None

type nn with
    /// Returns a new module that shares the layers and tensors which the fields of a class or a record have now.
    /// A tensor is a parameter if it requires a gradient, and otherwise a buffer. The field qProj has the key q_proj,
    /// and one whose name starts with an underscore is left out.
    /// Fields that one `let` binds as a tuple may come in any order.
    static member module_of(model: obj) : nn.Module =
        let fields = if isNull model then [] else ownFields model

        match moduleOf [] fields model with
        | Some made -> made
        | None -> raise (TorchException(ErrorKind.Type, "nn.module_of", "the model holds no layer and no tensor"))
