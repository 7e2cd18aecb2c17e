module Errors

open Atenbind

let run () =
    test "not implemented" <| fun () ->
        let flags = grid().to_dtype ScalarType.Bool
        let error = errorOf (fun () -> flags.mm (flags.t ()))
        (error.Kind, error.Operator, error.Message) |> equal (ErrorKind.NotImplemented, "mm", "mm: " + error.Reason)
        require (error.Reason.Contains "Bool" && error.Reason.Length < 200) error.Reason
        require (error.Backtrace.Length > error.Message.Length) "no backtrace"

    test "bad host copies" <| fun () ->
        let x = torch.ones [ 3 ]
        fails ErrorKind.Value "room for 2" (fun () -> x.copy_to [| 0f; 0f |])
        fails ErrorKind.Value "float32" (fun () -> x.to_array<int> ())
        fails ErrorKind.Value "System.Char" (fun () -> x.to_array<char> ())
        fails ErrorKind.Value "meta" (fun () -> x.to_device(DeviceType.Meta).to_array<float32> ())
        fails ErrorKind.Value "shape" (fun () -> torch.tensor ([ 1; 2; 3 ], [ 2; 2 ]))
        fails ErrorKind.Value "not one" (fun () -> x.to_item<float32> ())
        fails ErrorKind.Value "3 elements, not one" (fun () -> float x)
        fails ErrorKind.Value "do not fit" (fun () -> torch.tensor([ 1y ]).expand([ 1L <<< 31 ]).to_array<int8> ())
        fails ErrorKind.OutOfMemory "" (fun () -> x[0].expand([ 1L <<< 50 ]).to_array<float32> ())

    test "an error names what the caller called" <| fun () ->
        let x, y = torch.ones [ 2 ], torch.ones [ 3 ]
        let failsIn name body = (errorOf body).Operator |> equal name
        failsIn "to_array" (fun () -> x.to_array<float> ())
        failsIn "to_item" (fun () -> x.to_item<float32> ())
        failsIn "copy_to" (fun () -> x.copy_to [| 0f |])
        failsIn "tensor" (fun () -> torch.tensor ([ 1 ], [ 2 ]))
        failsIn "float" (fun () -> float x)
        failsIn "int" (fun () -> int x)
        failsIn "[]" (fun () -> x[9])
        failsIn "[] <-" (fun () -> x[*] <- y)
        failsIn "+" (fun () -> x + y)
        failsIn "-" (fun () -> -(x.eq 1))
        failsIn "add.Tensor" (fun () -> x.add y)
        failsIn "load_safetensors" (fun () -> torch.load_safetensors "")
        failsIn "backward" (fun () -> torch.ones([ 3; 1 ]).set_requires_grad().neg().backward (torch.ones [ 3; 3 ]))

    test "bad arguments" <| fun () ->
        let x = torch.ones [ 1 ]
        fails ErrorKind.Value "99" (fun () -> x.to_dtype (enum 99))
        fails ErrorKind.Value "" (fun () -> torch.autocast (DeviceType.CPU, enum 99))
        fails ErrorKind.Value "-1" (fun () -> torch.autocast (DeviceType.CPU, enum -1))
        fails ErrorKind.Value "7" (fun () -> x.mse_loss (x, enum<Reduction> 7))
        fails ErrorKind.Type "None" (fun () -> torch.zeros (null: int[]))
        fails ErrorKind.Type "string" (fun () -> x.gelu (approximate = null))

    test "freed and null handles" <| fun () ->
        let x, freed = torch.ones [ 1 ], torch.ones [ 1 ]
        freed.Dispose()
        freed.Dispose()
        string freed |> equal "tensor(freed)"

        for bad in [ freed; Unchecked.defaultof<Tensor> ] do
            fails ErrorKind.Handle "'self'" (fun () -> bad.relu ())
            fails ErrorKind.Handle "'tensors'" (fun () -> torch.cat [ x; bad ])
            fails ErrorKind.Handle "" (fun () -> bad.to_array<float32> ())
            fails ErrorKind.Handle "" (fun () -> x[0] <- bad)
            fails ErrorKind.Handle "" (fun () -> x[bad])
            fails ErrorKind.Handle "" (fun () -> x + bad)
            fails ErrorKind.Handle "" (fun () -> torch.unscope(bad).relu ())

        fails ErrorKind.Handle "" (fun () -> Unchecked.defaultof<ScriptModule>.run [])
