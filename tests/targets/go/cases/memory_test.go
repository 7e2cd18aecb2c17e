package cases

import (
	"testing"

	"atenbind/torch"
)

func live() int { return must(torch.LiveHandles()) }

// settled is the live count, once earlier cases' garbage has gone.
func settled() int {
	torch.Collect()
	return live()
}

func TestMemory(t *testing.T) {
	test(t, "state that a loop replaces", func() {
		before := settled()
		torch.WithScope(func(torch.Scope) {
			state := zeros(1)
			for round := range 100 {
				torch.WithScope(func(scope torch.Scope) {
					scope.Replace(&state, state.AddScalar(1))
					scope.Replace(&state, state.AddScalarInPlace(1))
				})
				equal(live(), before+1)
				holds(state, []int{1}, float32(2*round+2))
			}
		})
		equal(live(), before)
	})
}
