module Values

open System
open System.Numerics
open Atenbind

let private arguments () =
    test "omitted is not None" <| fun () ->
        torch.randint(5, [ 2 ]).dtype |> equal ScalarType.Int64
        torch.randint(5, [ 2 ], dtype = Optional.None).dtype |> equal ScalarType.Float32
        torch.randint(5, [ 2 ], dtype = ScalarType.Int8).dtype |> equal ScalarType.Int8
        torch.randint(5, [ 2 ], dtype = Some ScalarType.Int8).dtype |> equal ScalarType.Int8

    test "None is not empty" <| fun () ->
        grid().any_dims () |> shaped []
        grid().any_dims [] |> shaped [ 2; 3 ]
        grid().sum_dim Optional.None |> holds [] [ 15L ]

    test "every kind of integer list" <| fun () ->
        let sizes = [ 2; 3 ]
        torch.zeros sizes |> shaped sizes
        torch.zeros [ 2L; 3L ] |> shaped sizes
        torch.zeros [| 2; 3 |] |> shaped sizes
        torch.zeros (grid ()).shape |> shaped sizes
        torch.zeros (Seq.map int64 sizes) |> shaped sizes
        grid().as_strided ((grid ()).shape, [ 0; 1 ]) |> holds sizes [ 0L; 1L; 2L; 0L; 1L; 2L ]
        torch.tensor([ 0 ]).roll (List.replicate 1001 1, List.replicate 1001 0) |> holds [ 1 ] [ 0 ]

    test "a lazy sequence that calls operators" <| fun () ->
        torch.cat (seq { for number in 1..3 -> torch.full ([ 1 ], number) }, dim = 0) |> holds [ 3 ] [ 1L; 2L; 3L ]

    test "Scalar kind" <| fun () ->
        torch.full([ 1 ], 1).dtype |> equal ScalarType.Int64
        torch.full([ 1 ], 1.0).dtype |> equal ScalarType.Float32
        torch.full([ 1 ], true).dtype |> equal ScalarType.Bool
        torch.full([ 1 ], Complex.ImaginaryOne).dtype |> equal ScalarType.Complex64

    test "integers above the signed range" <| fun () ->
        let most = UInt64.MaxValue
        let x = torch.full ([ 1 ], most, dtype = ScalarType.UInt64)
        x |> holds [ 1 ] [ most ]
        (x.item (), uint64 x, float x) |> equal (Scalar.Unsigned most, most, 2.0 ** 64.0)
        torch.call_operator ("aten::item", [ Value.Tensor x ]) |> equal [| Value.Unsigned most |]
        x[0] <- most - 1UL
        x |> holds [ 1 ] [ most - 1UL ]
        torch.tensor [ 1.0 ] * most |> holds [ 1 ] [ 2.0 ** 64.0 ]
        torch.tensor([ 1e30 ]).clamp (max = most) |> holds [ 1 ] [ 2.0 ** 64.0 ]
        torch.full([ 1 ], 5UL).item () |> equal (Scalar.Int 5L)
        (try Some(int64 x) with :? OverflowException -> None) |> equal None

    test "overloads" <| fun () ->
        let x = torch.tensor ([ 1.0; 2.0; 3.0; 5.0 ], [ 2; 2 ])
        x.sum () |> holds [] [ 11.0 ]
        x.sum [ 1 ] |> holds [ 2 ] [ 3.0; 8.0 ]
        x.sum ([ 1L ], keepdim = true) |> holds [ 2; 1 ] [ 3.0; 8.0 ]
        x.var ([ 0 ], keepdim = true) |> holds [ 1; 2 ] [ 2.0; 4.5 ]
        x.max 1 |> snd |> holds [ 2 ] [ 1L; 1L ]
        x.clone().add_(1).mul_ x |> holds [ 2; 2 ] [ 2.0; 6.0; 12.0; 30.0 ]
        x.div (2, "floor") |> holds [ 2; 2 ] [ 0.0; 1.0; 1.0; 2.0 ]
        x.``to``(ScalarType.Int8).dtype |> equal ScalarType.Int8
        torch.randint (4, 5, [ 1 ]) |> holds [ 1 ] [ 4L ]

let private results () =
    test "undefined results" <| fun () ->
        let output, input, weight = torch.ones [ 1; 1; 2; 2 ], torch.ones [ 1; 1; 3; 3 ], torch.ones [ 1; 1; 2; 2 ]
        let one, zero, mask = [ 1; 1 ], [ 0; 0 ], [ true; false; false ]

        let ofInput, ofWeight, ofBias =
            output.convolution_backward (input, weight, Optional.None, one, zero, one, false, zero, 1, mask)

        ofInput |> shaped [ 1; 1; 3; 3 ]
        [ ofInput.is_absent; ofWeight.is_absent; ofBias.is_absent ] |> equal [ false; true; true ]
        fails ErrorKind.Handle "absent" ofWeight.relu
        fails ErrorKind.Handle "absent" (fun () -> input[ofWeight])
        input.conv2d (weight, bias = ofBias) |> holds [ 1; 1; 2; 2 ] [ 4f; 4f; 4f; 4f ]

let private syntax () =
    test "slices" <| fun () ->
        let x, y = torch.arange 5, grid ()
        x[TensorIndex.Slice(0, step = 4)] |> holds [ 2 ] [ 0L; 4L ]
        x[1..2] |> holds [ 2 ] [ 1L; 2L ]
        x[-2 ..] |> holds [ 2 ] [ 3L; 4L ]
        fails ErrorKind.Index "TensorIndex.First" (fun () -> x[.. 0 - 1])
        fails ErrorKind.Index "TensorIndex.Slice" (fun () -> y[0, 1 .. -2])
        fails ErrorKind.Index "cannot end at -1" (fun () -> x[.. -1] <- torch.zeros 5)
        y[*, 1] |> holds [ 2 ] [ 1L; 4L ]
        y[1, 1..] |> holds [ 2 ] [ 4L; 5L ]
        y[TensorIndex.Ellipsis, TensorIndex.NewAxis, TensorIndex.Slice(1, -1)] |> holds [ 2; 1; 1 ] [ 1L; 4L ]
        y[-1, [ 2; 0 ]] |> holds [ 2 ] [ 5L; 3L ]

    test "printing, and a format for numbers" <| fun () ->
        $"%A{torch.tensor [ 0.5; -2.0 ]}" |> equal "tensor([ 0.5000, -2.0000], dtype=float64)"
        string (Device(DeviceType.CUDA, 1)) |> equal "cuda:1"
        $"{torch.tensor [ 0.25 ]:F3} {torch.tensor [ 7L ]:D3} {torch.arange 2}" |> equal "0.250 007 tensor([0, 1])"

    test "keys of a long dict" <| fun () ->
        let long = Value.Of [ for key in 1..200 -> string key, Value.Of key ]
        [ for key in 1..200 -> int long[string key].AsInt ] |> equal [ 1..200 ]
        long.TryFind "201" |> equal None

    test "the first and the last n" <| fun () ->
        let x = torch.arange 3

        for count, first, last in [ 0, [], []; 2, [ 0L; 1L ], [ 1L; 2L ]; 5, [ 0L; 1L; 2L ], [ 0L; 1L; 2L ] ] do
            x[TensorIndex.First count] |> holds [ first.Length ] first
            x[TensorIndex.Last count] |> holds [ last.Length ] last

        fails ErrorKind.Value "negative" (fun () -> TensorIndex.First -1)

    test "lists as indices" <| fun () ->
        let x = grid ()
        x[*, [ true; false; true ]] |> holds [ 2; 2 ] [ 0L; 2L; 3L; 5L ]
        x[[| false; true |]] |> holds [ 1; 3 ] [ 3L; 4L; 5L ]
        x[1, [ [ 2; 0 ]; [ 1; 1 ] ]] |> holds [ 2; 2 ] [ 5L; 3L; 4L; 4L ]
        x[1, TensorIndex.List [ [ [| 2L |] ] ]] |> holds [ 1; 1; 1 ] [ 5L ]
        x[[ [ true; false; false ]; [ false; false; true ] ], TensorIndex.Ellipsis] <- 9
        x |> holds [ 2; 3 ] [ 9L; 1L; 2L; 3L; 4L; 9L ]
        fails ErrorKind.Type "Char" (fun () -> TensorIndex.List [ 'a' ])
        fails ErrorKind.Type "multidimensional" (fun () -> TensorIndex.List(array2D [ [ 0 ] ]))

    test "assignment" <| fun () ->
        let x = grid ()
        x[*, 0] <- 9
        x[1, 1..] <- torch.tensor [ 7L; 8L ]
        x[x.eq 2] <- 0
        x[0, 1] <- x[1, 2]
        x[1, [ 0; 2 ]] <- -1
        x |> holds [ 2; 3 ] [ 9L; 8L; 0L; -1L; 7L; -1L ]

    test "arithmetic" <| fun () ->
        let x = torch.tensor [ 2.0; 4.0 ]
        (x + x) * x - x / x |> holds [ 2 ] [ 7.0; 31.0 ]
        1 - x * 2L + 8.0 / x |> holds [ 2 ] [ 1.0; -5.0 ]
        -(x ** 2) % 3f |> holds [ 2 ] [ 2.0; 2.0 ]
        (torch.arange 2 * 2).dtype |> equal ScalarType.Int64
        (torch.arange 2 * 2.0).dtype |> equal ScalarType.Float32

let private hostData () =
    test "host copy" <| fun () ->
        grid().t () |> holds [ 3; 2 ] [ 0L; 3L; 1L; 4L; 2L; 5L ]
        torch.tensor([ 7 ]).expand [ 3 ] |> holds [ 3 ] [ 7; 7; 7 ]
        torch.tensor ([ 2.5 ], []) |> holds [] [ 2.5 ]
        torch.zeros [ 0; 3 ] |> holds [ 0; 3 ] List.empty<float32>
        torch.tensor Array.empty<int> |> shaped [ 0 ]
        torch.tensor([ Complex(1, 2) ]).conj () |> holds [ 1 ] [ Complex(1, -2) ]
        torch.tensor (array2D [ [ 1; 2 ]; [ 3; 4 ] ]) |> holds [ 2; 2 ] [ 1; 2; 3; 4 ]
        torch.tensor (ReadOnlySpan([| 1; 2; 3 |], 1, 2)) |> holds [ 2 ] [ 2; 3 ]
        let buffer = [| 9f; 9f; 9f; 9f |]
        torch.ones([ 2 ]).copy_to (buffer.AsSpan 1)
        buffer |> equal [| 9f; 1f; 1f; 9f |]

    test "host types" <| fun () ->
        torch.tensor([ true; false ]).to_dtype ScalarType.Int8 |> holds [ 2 ] [ 1y; 0y ]
        torch.tensor([ 200uy ]).to_dtype ScalarType.Int16 |> holds [ 1 ] [ 200s ]
        torch.tensor([ 7us ]).to_dtype ScalarType.UInt32 |> holds [ 1 ] [ 7u ]
        torch.tensor([ 7UL ]).to_dtype ScalarType.Bool |> holds [ 1 ] [ true ]
        torch.tensor([ -3 ]).to_dtype ScalarType.Complex64 |> holds [ 1 ] [ Complex64(-3f, 0f) ]
        let half = BitConverter.UInt16BitsToHalf 0x3e00us
        torch.tensor([ half ]).to_dtype ScalarType.BFloat16 |> holds [ 1 ] [ { Bits = 0x3fc0us } ]
        let ties = [ 1.00390625f; 1.01171875f; -0.1f ]
        torch.tensor(ties).to_dtype ScalarType.BFloat16 |> holds [ 3 ] (List.map BFloat16.OfSingle ties)
        float32 { Bits = 0x3fc0us } |> equal 1.5f

    test "one element" <| fun () ->
        let x = torch.full ([ 1; 1 ], 2.5)
        (x.to_item<float32> (), float x, float32 x, int x) |> equal (2.5f, 2.5, 2.5f, 2)
        int64 (torch.tensor [ Int64.MaxValue ]) |> equal Int64.MaxValue

let run () =
    arguments ()
    results ()
    syntax ()
    hostData ()
