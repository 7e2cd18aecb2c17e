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
	"atenbind/torch/nn"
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
	"garbage beside a large heap of Go's": func() {
		heap := make([]byte, 100<<20)
		peakWithin(1024, 1, 20_000, func() { ones(1 << 20).View([]int{1024, 1024}) })
		runtime.KeepAlive(heap)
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
	"out of memory with only garbage alive": func() {
		torch.Collect()
		debug.SetGCPercent(-1)
		megabytes(200)
		mapped, _ := usage()
		check(syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: uint64(mapped + 100*mb), Max: math.MaxUint64}))
		check(torch.ManualSeed(3))
		first := must(torch.Rand([]int{32 * mb})).At(0).Item()
		check(torch.ManualSeed(3))
		equal(must(torch.Rand([]int{32 * mb})).At(0).Item(), first)
		equal(nn.ReLU().Forward(must(torch.Ones([]int{1})).Expand([]int{32 * mb})).Size(0), 32*mb)
		_, err := torch.Rand([]int{200 * mb})
		hasKind(err, torch.KindOutOfMemory, "")
	},
	"hooks that capture their layer's input": func() {
		weight := megabytes(2).SetRequiresGrad()
		peakWithin(450, 1, 60, func() {
			x := weight
			for range 16 {
				input := x
				x = input.Exp().Log()
				x.RegisterHook(func(gradient *torch.Tensor) *torch.Tensor { return gradient.ViewAs(input) })
			}
			x.Sum().Backward()
		})
	},
	"state that a loop keeps, inside a scope": func() {
		peakWithin(400, 1, 1, func() {
			torch.WithScope(func(torch.Scope) {
				state := megabytes(8)
				for range 150 {
					torch.WithScope(func(scope torch.Scope) { state = state.AddScalar(1); scope.Keep(state) })
				}
				equal(state.At(0).Item(), any(151.0))
				require(must(torch.LiveBytes()) < 400*mb, "%d MB are held", must(torch.LiveBytes())/mb)
			})
		})
	},
	"another package's cleanup that never ends": func() {
		var blocked sync.WaitGroup
		blocked.Add(1)
		runtime.AddCleanup(new([64]byte), func(int) { blocked.Done(); select {} }, 0)
		runtime.GC()
		blocked.Wait()
		peakWithin(400, 1, 200, func() { megabytes(8) })
	},
	"calls with callbacks wait with no thread": func() {
		debug.SetMaxThreads(40 + 3*runtime.NumCPU())
		x := must(torch.Ones([]int{200, 200})).SetRequiresGrad()
		workers(300, func(int) {
			must(torch.Checkpoint(func(inputs []*torch.Tensor) []*torch.Tensor {
				return []*torch.Tensor{inputs[0].Mm(inputs[0])}
			}, []*torch.Tensor{x}))
		})
	},
	"hooks that wait for a heavy call of another goroutine's": func() {
		check(torch.SetHeavyCallLimit(2))
		requests := make(chan func())
		go func() {
			for request := range requests {
				request()
			}
		}()
		workers(6, func(int) {
			weight := megabytes(1).SetRequiresGrad()
			weight.RegisterHook(func(gradient *torch.Tensor) *torch.Tensor {
				doubled := make(chan *torch.Tensor)
				requests <- func() { doubled <- gradient.MulScalar(2) }
				return <-doubled
			})
			for range 20 {
				weight.Sum().Backward()
			}
			equal(weight.Grad().At(0).Item(), any(40.0))
		})
	},
	"many small tensors that live long, and then die": func() {
		kept := make([]*torch.Tensor, 100_000)
		for i := range kept {
			kept[i] = tensor(i)
		}
		for range 60 {
			megabytes(32)
		}
		kept[7].ResizeInPlace([]int{mb})
		for i, each := range kept {
			equal(each.At(0).Item(), any(i))
		}
		survivor := kept[5]
		clear(kept)
		torch.Collect()
		require(must(torch.LiveHandles()) < 10, "%d handles are left", must(torch.LiveHandles()))
		holds(survivor, []int{1}, 5)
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
}

const isolatedVariable = "ATB_ISOLATED_CASE"

func runIsolated(name string) {
	time.AfterFunc(5*time.Minute, func() { log.Fatal("it hangs") })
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
			require(err == nil, "%v\n%s", err, output)
		})
	}
}
