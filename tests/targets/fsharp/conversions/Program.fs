// Copies each awkward tensor out and in again. tests/bindings/conversions/judge.py reads the lines.
open System
open System.Runtime.InteropServices
open Atenbind

let hex (items: 'T[]) = Convert.ToHexStringLower(MemoryMarshal.AsBytes(ReadOnlySpan items))

let describe (t: Tensor) =
    let bytes = t.view([ -1 ]).view_dtype(ScalarType.UInt8).to_array<uint8> ()
    $"""{int t.dtype} {String.Join(",", t.shape)} {hex bytes}"""

let typed<'T when 'T: unmanaged and 'T: struct and 'T: (new: unit -> 'T) and 'T :> ValueType> (x: Tensor) =
    let buffer () =
        let items = Array.zeroCreate<'T> (int (x.numel ()) + 1)
        x.copy_to<'T> items
        hex items[.. items.Length - 2]

    [ "array", (fun () -> hex (x.to_array<'T> ()))
      "array-in", (fun () -> describe (torch.tensor<'T> (x.to_array<'T> (), List.map int (List.ofArray x.shape))))
      "value", (fun () -> hex [| x.to_item<'T> () |])
      "value-in", (fun () -> describe (torch.tensor<'T> ([ x.to_item<'T> () ], List.empty<int>)))
      "buffer", buffer ]

let byHostType (x: Tensor) =
    match x.dtype with
    | ScalarType.Bool -> typed<bool> x
    | ScalarType.Int8 -> typed<int8> x
    | ScalarType.Int16 -> typed<int16> x
    | ScalarType.Int32 -> typed<int32> x
    | ScalarType.Int64 -> typed<int64> x
    | ScalarType.UInt8 -> typed<uint8> x
    | ScalarType.UInt16 -> typed<uint16> x
    | ScalarType.UInt32 -> typed<uint32> x
    | ScalarType.UInt64 -> typed<uint64> x
    | ScalarType.Float16 -> typed<Half> x
    | ScalarType.BFloat16 -> typed<BFloat16> x
    | ScalarType.Float64 -> typed<float> x
    | ScalarType.Complex64 -> typed<Complex64> x
    | ScalarType.Complex128 -> typed<Numerics.Complex> x
    | _ -> typed<float32> x

let spell number =
    match number with
    | Scalar.Bool flag -> if flag then "bool 1" else "bool 0"
    | Scalar.Int number -> $"int {number}"
    | Scalar.Unsigned number -> $"int {number}"
    | Scalar.Float number -> "float " + hex [| number |]
    | Scalar.Complex number -> "complex " + hex [| number |]

let conversions (x: Tensor) =
    byHostType x
    @ [ "item", (fun () -> spell (x.item ()))
        "item-in", (fun () -> describe (torch.scalar_tensor (x.item (), dtype = x.dtype)))
        "real", (fun () -> hex [| float x |])
        "integer", (fun () -> string (int64 x)) ]

let inMode mode (body: unit -> 'T) =
    use _ =
        match mode with
        | "no-grad" -> torch.no_grad ()
        | "inference" -> torch.inference_mode ()
        | "autocast" -> torch.autocast (DeviceType.CPU, ScalarType.BFloat16)
        | _ -> null

    body ()

let outcome mode convert =
    try
        inMode mode convert
    with
    | :? TorchException as error -> $"error {int error.Kind}"
    | :? OverflowException -> "overflow"

let make (tensors: ScriptModule) (n: Value) =
    match tensors.run ([ n ], "seed") with
    | Value.Tuple seed ->
        match tensors.run ([ torch.call_operator("aten::view.dtype", seed)[0]; n ], "make") with
        | Value.Tensor x -> x
        | other -> failwith $"make gave {other}"
    | other -> failwith $"seed gave {other}"

[<EntryPoint>]
let main arguments =
    use output = new IO.StreamWriter(Console.OpenStandardOutput())
    let tensors = torch.load_script_module arguments[0]

    match tensors.run (List.empty<Value>, "count") with
    | Value.Int count ->
        for n, made in Seq.allPairs [ 0L .. count - 1L ] [ "plain"; "inference" ] do
            let x = inMode made (fun () -> make tensors (Value.Int n))

            for mode, (name, convert) in Seq.allPairs [ "plain"; "no-grad"; "inference"; "autocast" ] (conversions x) do
                output.WriteLine(String.Join(" ", string n, made, mode, name, outcome mode convert))

        0
    | other -> failwith $"count gave {other}"
