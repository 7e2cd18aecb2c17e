/// Loops over an object such as a loader.
module internal Atenbind.Passes

open System.Collections.Generic

type private Pass(id: uint64, scoped: bool) =
    inherit Handle(id, scoped)

let private callOn (id: uint64) (handle: Handle) : Call =
    let call = Call.Start id
    call.Add(call.OfHandle handle)

/// Takes the functions that start a pass, give its next tensors, and close it. Those tensors are in no
/// scope, since one around the loop would keep them all.
let enumerator (start: uint64) (next: uint64) (close: uint64) (owner: Handle) : IEnumerator<Tensor[]> =
    let take (pass: Pass) =
        let call = (callOn next pass).Run 1
        call.TakeWith(Slot.toItems (fun slot -> torch.unscope (new Tensor(Slot.toHandle slot, call.Scoped))))

    let values =
        seq {
            let call = (callOn start owner).Run 1
            use pass = torch.unscope (new Pass(Slot.toHandle (call.Take()), call.Scoped))

            try
                yield! Seq.initInfinite (fun _ -> take pass) |> Seq.takeWhile (Array.isEmpty >> not)
            finally
                (callOn close pass).Run()
        }

    values.GetEnumerator()
