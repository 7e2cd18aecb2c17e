/// Classes whose fields are layers, and F#'s own functions on tensors.
module Models

open Atenbind
open Atenbind.Powers

type private Scaled(start: float32) =
    inherit nn.Layer()
    let scale = torch.tensor([ start ]).set_requires_grad ()
    let offset = torch.ones 1
    member val Parent: obj = obj () with get, set
    member _.Dtypes = scale.dtype, offset.dtype
    override _.forward x = x * scale + offset

type private Pair = { First: nn.Module; Count: int }

type private Network() =
    inherit nn.Model()
    let lmHead = nn.PReLU()
    let rnn = nn.GRU(1, 1, bias = false)
    let blocks = [ Scaled 2f ]
    let heads = Map [ "b", nn.PReLU(); "a", nn.PReLU() ]
    let pair = Some { First = nn.PReLU(); Count = 1 }
    let _cache = torch.ones 1
    let endless = Seq.initInfinite id
    member _.Blocks = blocks
    member _.Others = lmHead, rnn, heads, pair, _cache, endless

type private Shortcut =
    | Identity
    | Projection of nn.Module
    | Gated of valueProj: nn.Module * gate: nn.Module

let run () =
    test "layers are found in every finite collection, and in unions" <| fun () ->
        let model =
            {| A = dict [ "z", nn.PReLU(); "y", nn.PReLU() ]
               B = readOnlyDict [ 1, nn.PReLU() ]
               C = [ Identity; Projection(nn.PReLU()); Gated(nn.PReLU(), nn.PReLU()) ]
               D = ValueSome(nn.PReLU())
               E = System.Collections.Generic.HashSet [ nn.PReLU() ]
               F = (ValueOption<nn.Module>.None, "text", Map [ 1, 2 ]) |}

        List.ofSeq (nn.module_of(model).state_dict ()).Keys
        |> equal
            [ "a.z.weight"; "a.y.weight"; "b.1.weight"; "c.1.weight"; "c.2.value_proj.weight"; "c.2.gate.weight"
              "d.weight"; "e.0.weight" ]

    test "a class's fields are its members" <| fun () ->
        let net = Network()
        net.Blocks[0].Parent <- box net

        List.ofSeq (net.state_dict ()).Keys
        |> equal
            [ "lm_head.weight"; "rnn.weight_ih_l0"; "rnn.weight_hh_l0"; "blocks.0.scale"; "blocks.0.offset"
              "heads.a.weight"; "heads.b.weight"; "pair.first.weight" ]

        net.freeze ()
        net.parameters().Length |> equal 7
        net.to_dtype ScalarType.Float64
        net.Blocks[0].Dtypes |> equal (ScalarType.Float64, ScalarType.Float64)
        fails ErrorKind.Type "no layer" (fun () -> nn.module_of "text")

    test "a layer's forward is its module's, and a copy has its own tensors" <| fun () ->
        let layer = Scaled 2f
        let model = nn.Sequential [ nn.module_of layer; nn.ReLU() ]
        let twin = model.deep_copy ()
        nn.init_zeros (layer.parameters().[0])
        (float (model.forward (torch.ones 1)), float (twin.forward (torch.ones 1))) |> equal (1.0, 3.0)

    test "a layer keeps its type, and one that is found by name is cast" <| fun () ->
        let model = nn.new_module ()
        let rnn: nn.RnnModule = model.add ("rnn", nn.GRU(1, 2))
        fst (rnn.forward (torch.ones (3, 1))) |> shaped [ 3; 2 ]
        fst (nn.as_rnn(model.child "rnn").forward (torch.ones (3, 1))) |> shaped [ 3; 2 ]
        fails ErrorKind.Type "forward_rnn" (fun () -> nn.as_lstm (model.child "rnn"))

    test "F#'s own functions take tensors" <| fun () ->
        let x = torch.tensor [ -1.5f; 2.5f ]
        let results = [ floor x; ceil x; round x; truncate x; List.average [ x; -x; x * 3 ] ]
        torch.stack results |> holds [ 5; 2 ] [ -2f; 2f; -1f; 3f; -2f; 2f; -1f; 2f; -1.5f; 2.5f ]
        List.sum [ x .> 0; x .> -2 ] |> holds [ 2 ] [ 1L; 2L ]
        [ x.half (); x.long (); x.bool () ] |> List.map _.dtype
        |> equal [ ScalarType.Float16; ScalarType.Int64; ScalarType.Bool ]
        torch.tensor 2f |> holds [] [ 2f ]

    test "a power takes any two sides" <| fun () ->
        let x = torch.tensor [ 2L ]
        torch.cat [ 3 ** x; x ** 3; x ** x ] |> holds [ 3 ] [ 9L; 8L; 4L ]
        (2.0 ** 3.0, 2f ** 3f, 2I ** 3) |> equal (8.0, 8f, 8I)

    test "None is F#'s own" <| fun () ->
        let x = torch.ones (2, 2)
        x.sum (dim = None, keepdim = true) |> holds [ 1; 1 ] [ 4f ]
        functional.batch_norm (x, Some(torch.ones 2), Some(torch.ones 2)) |> holds [ 2; 2 ] [ 0f; 0f; 0f; 0f ]
