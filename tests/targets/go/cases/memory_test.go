package cases

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"atenbind/torch"
)

func residentMB() int {
	kilobytes := must(exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(os.Getpid())).Output())
	return must(strconv.Atoi(strings.TrimSpace(string(kilobytes)))) / 1024
}

func live() int { return must(torch.LiveHandles()) }

// settled is the live count, once earlier cases' garbage has gone.
func settled() int {
	torch.Collect()
	return live()
}

func TestMemory(t *testing.T) {
	test(t, "in-place, then free", func() {
		before := settled()
		x := ones(3)
		require(x.AddScalarInPlace(1) == x, "an in-place operator made a new handle")
		x.Free()
		equal(live(), before)
	})
	test(t, "scopes", func() {
		before := settled()
		var kept, dropped, unscoped *torch.Tensor
		torch.WithScope(func(outer torch.Scope) {
			torch.WithScope(func(inner torch.Scope) { kept, dropped, unscoped = inner.Keep(ones(1)), ones(1), ones(1).Unscope() })
			equal(live(), before+2)
			fails(torch.KindHandle, "freed", func() { dropped.Relu() })
			outer.Keep(kept)
		})
		fails(torch.KindIndex, "", func() { torch.WithScope(func(torch.Scope) { ones(1).Select(0, 9) }) })
		equal[any](must(torch.ToValue[float32](kept)), must(torch.ToValue[float32](unscoped)))
		kept, unscoped = nil, nil
		equal(settled(), before)
	})
	test(t, "views are not copies", func() {
		settled()
		before := must(torch.LiveBytes())
		torch.WithScope(func(torch.Scope) {
			x := zeros(1000)
			x.View([]int{10, 100}).T().Detach()
			equal(must(torch.LiveBytes()), before+4000)
		})
		equal(must(torch.LiveBytes()), before)
	})
	test(t, "out of memory collects, whether or not the call can be repeated", func() {
		before := settled()
		for _, call := range []func(){
			func() { must(torch.Empty([]int{1 << 45})) },
			func() { must(torch.Rand([]int{1 << 45})) },
			func() { torch.WithScope(func(torch.Scope) { ones(1).ResizeInPlace([]int{1 << 45}) }) },
		} {
			ones(1)
			fails(torch.KindOutOfMemory, "", call)
			equal(live(), before)
		}
	})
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
	test(t, "1,000 training steps", training)
	test(t, "a million calls, half of them failing", func() {
		x, freed := ones(2), ones(2)
		freed.Free()
		wrong, start := ones(3), 0
		for round := range 500_000 {
			x.Add(x).Free()
			_, err := torch.Add(x, map[bool]*torch.Tensor{true: wrong, false: freed}[round%10 == 0])
			require(err != nil, "no error")
			if round == 100_000 {
				start = residentMB()
			}
		}
		require(residentMB()-start < 16, "grew from %d to %d MB", start, residentMB())
	})
	test(t, "4 MB tensors never freed", func() {
		heap := make([]byte, 100<<20)
		start := residentMB()
		for round := range 20_000 {
			ones(1 << 20).View([]int{1024, 1024})
			if round%500 == 0 {
				require(residentMB()-start < 1024, "grew from %d to %d MB in %d rounds", start, residentMB(), round)
			}
		}
		runtime.KeepAlive(heap)
	})
}

// training follows tests/reference/make_fixtures.py.
func training() {
	check(torch.ManualSeed(0))
	randn := func(shape ...int) *torch.Tensor { return must(torch.Randn(shape)) }
	x, y := randn(64, 8), randn(64, 1)
	weights := []*torch.Tensor{randn(8, 16).MulScalar(0.1), zeros(16), randn(16, 1).MulScalar(0.1), zeros(1)}
	for _, weight := range weights {
		weight.SetRequiresGrad()
	}
	losses := numbersIn("losses.txt")
	equal(len(losses), 1000)
	handles, bytes, resident := settled(), must(torch.LiveBytes()), 0
	for step, want := range losses {
		torch.WithScope(func(torch.Scope) {
			loss := x.Matmul(weights[0]).Add(weights[1]).Relu().Matmul(weights[2]).Add(weights[3]).MseLoss(y)
			loss.Backward()
			torch.NoGrad(func() {
				for _, weight := range weights {
					weight.SubInPlace(weight.Grad(), torch.SubInPlaceOptions{Alpha: 0.05}).ClearGrad()
				}
			})
			near(loss.Item().(float64), want, 1e-5)
		})
		if step == 100 {
			resident = residentMB()
		}
	}
	equal([]int{live(), must(torch.LiveBytes())}, []int{handles, bytes})
	require(residentMB()-resident < 8, "grew from %d to %d MB", resident, residentMB())
	runtime.KeepAlive([]any{x, y, weights})
}
