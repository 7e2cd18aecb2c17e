/// Files in the safetensors format.
[<AutoOpen>]
module Atenbind.Safetensors

open System.Collections.Generic

let private unzip (entries: seq<KeyValuePair<string, 'T>>) =
    Array.unzip [| for entry in entries -> entry.Key, entry.Value |]

type torch with
    /// Reads the tensors of a safetensors file onto the CPU.
    static member load_safetensors(path: string) : Map<string, Tensor> =
        let call = Call.Start(Shim.ReadSafetensors).As("load_safetensors").String(path).Run 2
        let names = call.TakeStringList()
        Map(Array.zip names (call.TakeTensorList()))

    /// Reads the metadata of a safetensors file.
    static member load_safetensors_metadata(path: string) : Map<string, string> =
        let call = Call.Start(Shim.ReadSafetensorsMetadata).As("load_safetensors_metadata").String(path).Run 2
        let keys = call.TakeStringList()
        Map(Array.zip keys (call.TakeStringList()))

    /// Writes a map or a dictionary of tensors to a safetensors file, replacing it only once that is done.
    static member save_safetensors
        (path: string, tensors: seq<KeyValuePair<string, Tensor>>, ?metadata: seq<KeyValuePair<string, string>>)
        : unit =
        let names, tensors = unzip tensors
        let keys, values = unzip (defaultArg metadata Seq.empty)
        let call = Call.Start(Shim.WriteSafetensors).As("save_safetensors").String path
        call.StringList(names).TensorList(tensors).StringList(keys).StringList(values).Run()
