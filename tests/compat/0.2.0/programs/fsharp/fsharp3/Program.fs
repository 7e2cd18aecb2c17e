open Atenbind

let next (state: Tensor) =
    use scope = torch.scope ()
    use _ = torch.no_grad ()
    scope.replace (state, state * 2 + 1)

let states =
    seq {
        let mutable state = torch.zeros 1

        for _ in 1..3 do
            state <- next state
            yield state
    }

for state in states do
    printfn $"{state} {torch.live_handles ()} {torch.is_grad_enabled ()}"
