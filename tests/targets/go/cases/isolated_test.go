package cases

import (
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"atenbind/torch"
)

const mb = 1 << 20

func megabytes(count int) *torch.Tensor { return must(torch.Ones([]int{count * mb / 4})) }

func usage() (mapped, resident int) {
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &mapped, &resident))
	return mapped * os.Getpagesize(), resident * os.Getpagesize()
}

// peakWithin has each worker repeat a step, and bounds how far the process grows meanwhile.
func peakWithin(limitMB, workers, rounds int, step func()) {
	step()
	torch.Collect()
	_, before := usage()
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for range rounds {
				step()
				_, now := usage()
				require((now-before)/mb <= limitMB, "grew by %d MB", (now-before)/mb)
			}
		})
	}
	group.Wait()
}

func forcedCollections() uint32 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.NumForcedGC
}

// These are about the memory and the threads of a whole process, so each has one of its own.
var isolatedCases = map[string]func(){
	"bytes that only graphs hold": func() {
		x := megabytes(8).SetRequiresGrad()
		peakWithin(350, 1, 150, func() {
			torch.WithScope(func(scope torch.Scope) { scope.Keep(x.Exp().Sum()) })
		})
	},
	"a model's small results": func() {
		model := must(torch.LoadScriptModule(fixture("cnn.pt")))
		image, results := must(torch.Ones([]int{1, 3, 224, 224})), []any{}
		torch.NoGrad(func() { results = append(results, must(model.Run([]any{image}))) })
		peakWithin(100, 1, 150, func() {
			torch.NoGrad(func() { results = append(results, must(model.Run([]any{image}))) })
		})
	},
	"many workers": func() {
		check(torch.SetHeavyCallLimit(4))
		peakWithin(550, 100, 5, func() { megabytes(16) })
	},
	"many workers in scopes": func() {
		peakWithin(200, 32, 30, func() { torch.WithScope(func(torch.Scope) { megabytes(4) }) })
	},
	"no garbage, no collections": func() {
		weight := megabytes(16).SetRequiresGrad()
		for range 50 {
			torch.WithScope(func(torch.Scope) {
				weight.ClearGrad()
				weight.Mul(weight).Sum().Backward()
				weight.Grad()
			})
		}
		require(forcedCollections() == 0, "%d collections", forcedCollections())
	},
	"a step larger than the budget is collected in once": func() {
		check(torch.SetMemoryBudget(20 * mb))
		for range 30 {
			torch.WithScope(func(torch.Scope) { megabytes(16).Neg() })
		}
		require(forcedCollections() == 1, "%d collections", forcedCollections())
	},
	"out of memory in a call that cannot be repeated": func() {
		torch.Collect()
		debug.SetGCPercent(-1)
		megabytes(200)
		mapped, _ := usage()
		check(syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: uint64(mapped + 100*mb), Max: math.MaxUint64}))
		_, first := torch.Rand([]int{32 * mb})
		_, second := torch.Rand([]int{32 * mb})
		require(first != nil && second == nil, "got %v, and then %v", first, second)
	},
	"a cleanup that calls operators": func() {
		check(torch.SetMemoryBudget(8 * mb))
		var ran atomic.Int32
		for range 20 {
			runtime.AddCleanup(new([64]byte), func(int) { megabytes(16); ran.Add(1) }, 0)
			megabytes(16)
		}
		for ran.Load() < 20 {
			torch.Collect()
		}
	},
	"scopes hold no thread while they wait, or while libtorch loads": func() {
		debug.SetMaxThreads(100 + 2*runtime.NumCPU())
		var inside, done sync.WaitGroup
		inside.Add(2000)
		for range 2000 {
			done.Go(func() {
				torch.WithScope(func(torch.Scope) {
					torch.NoGrad(func() {
						inside.Done()
						inside.Wait()
					})
				})
			})
		}
		done.Wait()
	},
	"heavy calls wait with no thread": func() {
		debug.SetMaxThreads(30 + 3*runtime.NumCPU())
		x := must(torch.Ones([]int{400, 400}))
		peakWithin(400, 200, 3, func() { x.Mm(x) })
	},
	"a small call passes long ones": func() {
		check(torch.SetHeavyCallLimit(1))
		endless := must(torch.Ones([]int{1})).Expand([]int{1 << 48})
		for range 3 {
			go endless.Sum()
		}
		time.Sleep(200 * time.Millisecond)
		require(endless.Select(0, 5).AddScalar(1).Item() == 2.0 && endless.Dim() == 1, "a wrong result")
	},
}

const isolatedVariable, skipStatus = "ATB_ISOLATED_CASE", 77

func runIsolated(name string) {
	time.AfterFunc(5*time.Minute, func() { log.Fatal("it hangs") })
	defer func() {
		if problem := recover(); problem == noFixtures {
			os.Exit(skipStatus)
		} else if problem != nil {
			panic(problem)
		}
	}()
	isolatedCases[name]()
}

func TestIsolated(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("these read /proc")
	}
	for _, name := range slices.Sorted(maps.Keys(isolatedCases)) {
		test(t, name, func() {
			child := exec.Command(must(os.Executable()))
			child.Env = append(os.Environ(), isolatedVariable+"="+name)
			output, err := child.CombinedOutput()
			if child.ProcessState.ExitCode() == skipStatus {
				panic(noFixtures)
			}
			require(err == nil, "%v\n%s", err, output)
		})
	}
}
