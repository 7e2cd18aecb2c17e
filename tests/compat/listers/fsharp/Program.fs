// Lists the public members of the F# assembly, by reflection. An extension member is listed as its
// type's own, and a module that opens by itself has no name, so that either may move.
open System
open System.Reflection

let has<'Mark when 'Mark :> Attribute> (item: ICustomAttributeProvider) = item.IsDefined(typeof<'Mark>, false)

let rec spell (t: Type) : string =
    if t.IsGenericParameter then
        "'" + t.Name
    elif t.HasElementType then
        spell (t.GetElementType()) + t.Name.Substring(t.GetElementType().Name.Length)
    elif t.IsGenericType then
        t.Name.Split('`')[0] + "<" + String.Join(", ", Array.map spell (t.GetGenericArguments())) + ">"
    else
        t.Name

/// What a caller writes, or opens, to reach the members of a type or a module.
let rec path (t: Type) : string =
    let outer = if t.IsNested then path t.DeclaringType else t.Namespace
    if has<AutoOpenAttribute> t then outer else outer + "." + t.Name.Replace("Class", "") // as in nnClass

let parameter (item: ParameterInfo) =
    (if has<OptionalArgumentAttribute> item || item.IsOptional then "?" else "")
    + $"{item.Name}: {spell item.ParameterType}"

let line (name: string) (text: string) = Console.Out.Write(name + "\t" + text + "\n")

let listMethod (owner: Type) (method: MethodBase) =
    let result =
        match method with
        | :? MethodInfo as method -> spell method.ReturnType
        | _ -> spell owner

    // The compiler names an extension member Type.name, or Type.name.Static.
    // The one that C# calls is Type__name instead.
    let name =
        match method.Name.Split("__", 2) with
        | [| owner; name |] when owner <> "" && not (method.Name.Contains '.') ->
            owner + "." + name + (if Char.IsLower owner[0] then ".Static" else "")
        | _ -> method.Name

    let isExtension = not method.IsConstructor && name.Contains '.'
    let isStatic = if isExtension then name.EndsWith ".Static" else method.IsStatic
    let parameters = method.GetParameters()[(if isExtension && not isStatic then 1 else 0) ..]

    line
        (path owner + "." + name.Replace(".Static", ""))
        ((if isStatic then "static (" else "(") + String.Join(", ", Array.map parameter parameters) + "): " + result)

let declared = BindingFlags.Public ||| BindingFlags.Instance ||| BindingFlags.Static ||| BindingFlags.DeclaredOnly

for owner in typeof<Atenbind.Tensor>.Assembly.GetExportedTypes() do
    // A union's tags are numbered in the order of its cases, which no F# program sees.
    if owner.Name <> "Tags" then
        if not (has<AutoOpenAttribute> owner) then
            for parent in Seq.append (owner.GetInterfaces()) (Option.toList (Option.ofObj owner.BaseType)) do
                line (path owner) ("is a " + spell parent)

        for item in owner.GetMembers declared do
            match item with
            | :? MethodBase as method -> listMethod owner method
            | :? FieldInfo as field when field.IsLiteral ->
                line (path owner + "." + field.Name) $"= {field.GetRawConstantValue()}"
            | _ -> ()
