/// Memory that .NET and libtorch use together.
module Sharing

open System
open System.Buffers
open System.Runtime.InteropServices
open Atenbind

/// Memory that counts its pins.
type private Counted(length: int) =
    inherit MemoryManager<float32>()
    let items = GC.AllocateArray<float32>(length, pinned = true)

    member val Pins = 0 with get, set
    override _.GetSpan() = Span items
    override _.Dispose(_: bool) = ()
    override this.Unpin() = this.Pins <- this.Pins - 1

    override this.Pin index =
        this.Pins <- this.Pins + 1
        new MemoryHandle(Marshal.UnsafeAddrOfPinnedArrayElement(items, index).ToPointer(), pinnable = this)

let run () =
    test "a tensor over an array" <| fun () ->
        let items = [| 1; 2; 3; 4 |]
        let x = torch.from_buffer (items, [ 2; 2 ])
        GC.Collect(2, GCCollectionMode.Forced, blocking = true, compacting = true)
        items[0] <- 10
        x.mul_ 2 |> holds [ 2; 2 ] [ 20; 4; 6; 8 ]
        items |> equal [| 20; 4; 6; 8 |]
        torch.from_buffer (items.AsMemory(1, 2)) |> holds [ 2 ] [ 4; 6 ]
        torch.from_buffer Array.empty<float> |> shaped [ 0 ]

    test "a buffer is pinned until its last view is gone" <| fun () ->
        let memory = new Counted(4)
        let x = torch.from_buffer memory.Memory
        let view = x.view [ 2; 2 ]
        x.Dispose()
        settled () |> ignore
        memory.Pins |> equal 1
        view.Dispose()
        settled () |> ignore
        memory.Pins |> equal 0

    test "a buffer that does not fit is let go" <| fun () ->
        let memory = new Counted(4)
        fails ErrorKind.Value "" (fun () -> torch.from_buffer (memory.Memory, [ 5 ]))
        settled () |> ignore
        memory.Pins |> equal 0

    test "a borrowed view" <| fun () ->
        let x = torch.zeros [ 3 ]
        x.borrow_data (fun (items: Span<float32>) -> items[1] <- 5f; items.Length) |> equal 3
        x |> holds [ 3 ] [ 0f; 5f; 0f ]
        fails ErrorKind.Value "float32" (fun () -> x.borrow_data (fun (items: Span<int>) -> items.Length))
        fails ErrorKind.Value "contiguous" (fun () -> grid().t().borrow_data (fun (items: Span<int64>) -> items.Length))

    test "a borrowed view outlives its tensor and its scope, but not its block" <| fun () ->
        let memory, before = new Counted(4), settled ()
        let scope = torch.scope ()

        let pinsInside (_: int) =
            (scope :> IDisposable).Dispose()
            settled () |> ignore
            memory.Pins

        torch.from_buffer(memory.Memory).borrow_data (fun (items: Span<float32>) -> pinsInside items.Length) |> equal 1
        (settled (), memory.Pins) |> equal (before, 0)

    test "DLPack, out and in" <| fun () ->
        let x = torch.tensor [ 7L; 8L ]
        let managed = x.to_dlpack ()
        let data, dimensions = Marshal.ReadIntPtr managed, Marshal.ReadInt32(managed, 16)
        (Marshal.ReadInt64(data, 8), dimensions) |> equal (8L, 1)
        let y = torch.from_dlpack managed
        x.add_(1).Dispose()
        y |> holds [ 2 ] [ 8L; 9L ]
        fails ErrorKind.Value "" (fun () -> torch.from_dlpack 0n)
