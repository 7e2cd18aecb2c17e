module Functions

open System.IO
open Atenbind

let run () =
    test "printing" <| fun () ->
        string (grid ()) |> equal "tensor([[0, 1, 2],\n        [3, 4, 5]])"
        $"%A{torch.tensor [ 0.5; -2.0 ]}" |> equal "tensor([ 0.5000, -2.0000], dtype=float64)"
        string (torch.arange 2000) |> equal "tensor([   0,    1,    2, ..., 1997, 1998, 1999], shape=[2000])"
        require ((string (torch.tensor([ 7.5 ]).to_sparse ())).Contains "7.5") "a sparse tensor shows no values"

    test "autograd" <| fun () ->
        let x = torch.tensor([ 3.0 ]).set_requires_grad ()
        x.grad () |> equal None
        (x * x).backward (torch.tensor [ 10.0 ])
        x.grad().Value |> holds [ 1 ] [ 60.0 ]
        x.clear_grad ()
        x.grad () |> equal None
        let first = torch.autograd_grad ([ x ** 3 ], [ x ], create_graph = true)
        torch.autograd_grad (first, [ x ]) |> Array.exactlyOne |> holds [ 1 ] [ 18.0 ]

    test "generators" <| fun () ->
        use generator = torch.new_generator 5
        let draw () = torch.rand ([ 4 ], generator)
        let state = generator.state ()
        let first = draw ()
        require (not (first.equal (draw ()))) "the generator did not advance"
        generator.set_state state
        require (first.equal (draw ())) "the state did not come back"
        torch.manual_seed generator.seed
        require (first.equal (torch.rand [ 4 ])) "the same seed gave other numbers"

    test "devices and version" <| fun () ->
        torch.ones([ 1 ]).device |> equal Device.CPU
        torch.ones([ 1 ]).get_device () |> equal -1L
        torch.parse_device "cuda:1" |> equal (Device(DeviceType.CUDA, 1))
        string (Device(DeviceType.CUDA, 1)) |> equal "cuda:1"
        torch.device_count DeviceType.CPU |> equal 1L
        torch.device_available DeviceType.CUDA |> equal (torch.has_cuda ())
        torch.synchronize Device.CPU
        torch.empty_cache DeviceType.CPU
        require (torch.libtorch_config().Contains("=" + torch.libtorch_version ())) "another version"

    test "call by name" <| fun () ->
        let only results =
            match results with
            | [| Value.Tensor tensor |] -> tensor
            | _ -> failwith $"got %A{results}"

        let number (value: float) = Value.Tensor(torch.tensor [ value ])
        let sum = torch.call_operator ("aten::add.Tensor", [ number 1; number 2; Value.Int 10L ], [ "alpha" ])
        only sum |> holds [ 1 ] [ 21.0 ]
        torch.load_library (fixture "libmyops.so")
        torch.call_operator ("myops::scale", [ number 1.5 ]) |> only |> holds [ 1 ] [ 3.0 ]
        fails ErrorKind.NotImplemented "nothing" (fun () -> torch.call_operator ("myops::nothing", []))

let files () =
    test "safetensors" <| fun () ->
        let tensors = torch.load_safetensors (fixture "good.safetensors")
        let metadata = torch.load_safetensors_metadata (fixture "good.safetensors")
        metadata |> equal (Map [ ("format", "pt") ])
        tensors["bfloat16"].dtype |> equal ScalarType.BFloat16
        tensors["int16"] |> holds [ 2; 3 ] [ 0s .. 5s ]
        let columnMajor = tensors["float32"].t().contiguous().t ()
        torch.save_safetensors (scratch "written.safetensors", tensors.Add("float32", columnMajor), metadata)

    test "bad safetensors" <| fun () ->
        let paths = Directory.GetFiles(fixture "bad") |> List.ofArray
        require (paths.Length > 10) "the fixtures are missing"

        for path in fixture "missing.safetensors" :: paths do
            fails ErrorKind.Runtime path (fun () -> torch.load_safetensors path)

    test "TorchScript" <| fun () ->
        use script = torch.load_script_module (fixture "nested.pt")
        let ones = Value.Tensor(torch.ones [ 2 ])
        let pair = Value.Tuple [ Value.Tensor(torch.tensor [ 1f; 2f ]); Value.Int 10L ]

        match script.run [ pair; Value.Dict [ (Value.String "add", Value.List [ ones; ones ]) ] ] with
        | Value.Tuple [ Value.Tensor total; shapes; rest ] ->
            total |> holds [ 2 ] [ 14f; 16f ]
            shapes |> equal (Value.Dict [ (Value.String "shape", Value.List [ Value.Int 2L ]) ])
            rest |> equal (Value.Tuple [ Value.String "eval"; Value.None ])
        | other -> failwith $"got %A{other}"

        fails ErrorKind.Type "" (fun () -> script.run [ Value.Int 1L; Value.Int 2L ])

    test "exported model" <| fun () ->
        use model = torch.load_exported_model (fixture "model.pt2")
        fails ErrorKind.Runtime "" (fun () -> model.run [ torch.ones [ 1; 3 ] ])
        fails ErrorKind.Runtime "" (fun () -> model.run [])
        let served = numbersIn "served.txt"
        model.run [ torch.ones [ 1; 8 ] ] |> Array.exactlyOne |> float |> near served[1] 1e-6

    test "truncated models" <| fun () ->
        fails ErrorKind.Runtime "truncated.pt" (fun () -> torch.load_script_module (fixture "truncated.pt"))
        fails ErrorKind.Runtime "truncated.pt2" (fun () -> torch.load_exported_model (fixture "truncated.pt2"))
