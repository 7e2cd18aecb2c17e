// Fails unless the XML file in the argument has a sentence for each public name of the assembly.
open System
open System.Reflection
open System.Text.RegularExpressions
open System.Xml.Linq
open Microsoft.FSharp.Reflection

let entries = XDocument.Load(Environment.GetCommandLineArgs()[1]).Descendants "member" |> Array.ofSeq
let idOf (entry: XElement) : string = entry.Attribute("name").Value

/// The name that overloads share, without the marks of generics and of nesting.
let plain (name: string) : string = Regex.Replace(Regex.Replace(name, @"^\w:|`+\d+|\(.*", ""), "[#+]", ".")

let hasSentence (entry: XElement) : bool =
    entry.Elements "summary" |> Seq.exists (fun summary -> Regex.IsMatch(summary.Value, @"\w.*[.:]"))

let isWritten (item: MemberInfo) : bool =
    not (item.IsDefined(typeof<Runtime.CompilerServices.CompilerGeneratedAttribute>, false))

let namesIn (owner: Type) : string list =
    let declared = BindingFlags.Public ||| BindingFlags.Instance ||| BindingFlags.Static ||| BindingFlags.DeclaredOnly
    let cases = if FSharpType.IsUnion owner then FSharpType.GetUnionCases owner else [||]

    [ for case in cases do
          case.Name
      for item in Array.filter isWritten (owner.GetMembers declared) do
          match item with
          | :? MethodInfo as method when method.IsSpecialName && not (method.Name.StartsWith "op_") -> ()
          | :? MethodInfo as twin when twin.Name.EndsWith "$W" -> () // the compiler's copy of an inline function
          | :? FieldInfo as field when field.IsSpecialName -> ()
          | :? Type -> ()
          | :? PropertyInfo as indexer when owner = typeof<Atenbind.Tensor> && indexer.Name = "Item" -> "Indexer"
          | :? ConstructorInfo when FSharpType.IsRecord owner -> ()
          | _ when typeof<Delegate>.IsAssignableFrom owner -> ()
          | _ -> item.Name ]

let names =
    [ for owner in typeof<Atenbind.Tensor>.Assembly.GetExportedTypes() do
          // The compiler makes the types inside a union.
          if not (owner.IsNested && FSharpType.IsUnion owner.DeclaringType) then
              plain owner.FullName
              yield! namesIn owner |> List.map (fun name -> plain (owner.FullName + "." + name)) ]

let documented = entries |> Array.filter hasSentence |> Array.countBy (idOf >> plain) |> Map

let faults =
    [ for name, count in List.countBy id names do
          if count > defaultArg (documented.TryFind name) 0 then
              $"{name} lacks a sentence"

      let gelu = entries |> Array.find (fun entry -> (idOf entry).Contains ".torch__gelu(")

      for text in [ "standard normal"; "torch.nn.functional.gelu.html"; "By default \"none\"" ] do
          if not ((string gelu).Contains text) then
              $"the hover of torch.gelu lacks {text}: {gelu}" ]

faults |> List.iter Console.Error.WriteLine

if not faults.IsEmpty then
    exit 1

printfn $"# {names.Length} public names have a sentence"
