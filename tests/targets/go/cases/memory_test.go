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
