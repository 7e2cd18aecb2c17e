/// The short spellings, and the other calls that they must leave alone.
module Everyday

open Atenbind

let private nested () =
    test "nested literals" <| fun () ->
        torch.tensor [ [ 1f; 2f; 3f ]; [ 4f; 5f; 6f ] ] |> holds [ 2; 3 ] [ 1f; 2f; 3f; 4f; 5f; 6f ]
        torch.tensor [| [| [ 1L ]; [ 2L ] |] |] |> holds [ 1; 2; 1 ] [ 1L; 2L ]
        torch.tensor (Seq.init 2 (fun row -> Seq.singleton (row = 0))) |> holds [ 2; 1 ] [ true; false ]
        torch.tensor ([ [ 1; 2 ]; [ 3; 4 ] ], [| 4 |]) |> holds [ 4 ] [ 1; 2; 3; 4 ]
        torch.tensor [ List.empty<float>; [] ] |> holds [ 2; 0 ] List.empty<float>
        torch.tensor List.empty<int list> |> holds [ 0; 0 ] List.empty<int>

    test "bad nested literals" <| fun () ->
        fails ErrorKind.Value "[1, 0] has length 1, but those before it have 2" <| fun () ->
            torch.tensor [ [ [ 1; 2 ] ]; [ [ 3 ] ] ]

        fails ErrorKind.Value "the list at [1] is null" (fun () -> torch.tensor [ [| 1 |]; null ])
        fails ErrorKind.Value "Char" (fun () -> torch.tensor [ "text" ])

    test "tolist" <| fun () ->
        grid().t().tolist () |> equal [ [ 0L; 3L ]; [ 1L; 4L ]; [ 2L; 5L ] ]
        grid().tolist<int64[] list> () |> equal [ [| 0L; 1L; 2L |]; [| 3L; 4L; 5L |] ]
        grid().sum().tolist<int64> () |> equal 15L
        torch.zeros(2, 0).tolist<float32[][]> () |> equal [| [||]; [||] |]
        fails ErrorKind.Type "has 2 dimensions, but the type of the result has 1" (grid ()).tolist<int64 list>
        fails ErrorKind.Type "neither a list nor an array" (grid ()).tolist<Set<int64> list>
        (errorOf (grid ()).tolist<float list list>).Operator |> equal "tolist"

    test "rows" <| fun () ->
        let x = grid ()
        [ for row in x -> int (row.sum ()) ] |> equal [ 3; 12 ]
        [ for row in torch.zeros (0, 3) -> row ] |> equal []

        for row in x do
            row[0] <- 9

        x |> holds [ 2; 3 ] [ 9L; 1L; 2L; 9L; 4L; 5L ]
        fails ErrorKind.Type "no rows" (fun () -> [ for row in x.sum () -> row ])

let private numbers () =
    test "sizes with no list" <| fun () ->
        let x = grid ()
        x.view (-1) |> shaped [ 6 ]
        x.view (x.size 1, 1, 1, 1, -1) |> shaped [ 3; 1; 1; 1; 2 ]
        torch.permute (x, 1, 0) |> shaped [ 3; 2 ]
        x.expand (2, -1, -1) |> shaped [ 2; 2; 3 ]
        torch.zeros 2 |> shaped [ 2 ]
        torch.rand (1, 2, 3, 4) |> shaped [ 1; 2; 3; 4 ]
        torch.ones (1, 2, dtype = ScalarType.Int8) |> holds [ 1; 2 ] [ 1y; 1y ]

    test "one number for a list" <| fun () ->
        let x, image = torch.tensor [ [ 1.0; 2.0 ]; [ 3.0; 6.0 ] ], torch.ones (1, 1, 6, 6)
        x.sum 1 |> holds [ 2 ] [ 3.0; 9.0 ]
        x.mean (dim = 0, keepdim = true) |> holds [ 1; 2 ] [ 2.0; 4.0 ]
        x.var 0 |> holds [ 2 ] [ 2.0; 8.0 ]
        image.conv2d (torch.ones (1, 1, 2, 2), stride = 2, padding = 1) |> shaped [ 1; 1; 4; 4 ]
        image.upsample_nearest2d 3 |> shaped [ 1; 1; 3; 3 ]
        nn.Conv2d(1, 2, 3, stride = 2, padding = 1).forward image |> shaped [ 1; 2; 3; 3 ]
        nn.MaxPool2d(2).forward image |> shaped [ 1; 1; 3; 3 ]
        nn.ZeroPad2d(1).forward image |> shaped [ 1; 1; 8; 8 ]
        nn.LayerNorm(6).parameter "weight" |> shaped [ 6 ]

    test "an overload that takes a number keeps its calls" <| fun () ->
        torch.arange(6).hsplit 2 |> Array.iter (shaped [ 3 ])
        torch.arange(6).split 2 |> Array.length |> equal 3
        torch.zeros(1, 1).squeeze () |> shaped []

    test "an argument with no type yet is still a flat list" <| fun () ->
        let zeros sizes = torch.zeros sizes
        let permuted dims = grid().permute dims
        let summed dims = grid().sum (dims, keepdim = true)
        let single item = torch.tensor [ item ]
        zeros [ 2 ] |> shaped [ 2 ]
        permuted [ 1; 0 ] |> shaped [ 3; 2 ]
        summed [ 0 ] |> shaped [ 1; 3 ]
        single 2.5 |> holds [ 1 ] [ 2.5 ]

let private comparing () =
    test "comparisons" <| fun () ->
        let x = torch.tensor [ 1; 2; 3 ]
        (x .= 2) |> holds [ 3 ] [ false; true; false ]
        (x .<> 2L) |> holds [ 3 ] [ true; false; true ]
        (x .< 2.5) |> holds [ 3 ] [ true; true; false ]
        (x .<= 1f) |> holds [ 3 ] [ true; false; false ]
        (2 .> x) |> holds [ 3 ] [ true; false; false ]
        (x * 2 .>= x + 2) |> holds [ 3 ] [ false; true; true ]
        (errorOf (fun () -> x .< torch.ones 2)).Operator |> equal "<"

let run () =
    nested ()
    numbers ()
    comparing ()
