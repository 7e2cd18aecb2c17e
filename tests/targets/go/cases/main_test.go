// The cases that other bindings got wrong, and all that a program needs besides operators.
//
// ATB_FIXTURES is the folder that tests/reference/make_fixtures.py wrote, without which the cases
// that read it are skipped. ATB_OUTPUT is where written.safetensors is left for PyTorch to read.
// ATB_DEVICE, such as cuda:0, is the device of the groups that can run on any.
package cases

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"atenbind/torch"
)

func TestMain(m *testing.M) {
	if name := os.Getenv(isolatedVariable); name != "" {
		runIsolated(name)
		return
	}
	check(torch.SetNumThreads(1))
	m.Run()
}

// skipped is what a case panics with to be skipped.
type skipped string

// test runs one case, which fails by panicking, as the binding's methods do.
func test(t *testing.T, name string, body func()) {
	t.Run(name, func(t *testing.T) {
		defer func() {
			switch problem := recover().(type) {
			case nil:
			case skipped:
				t.Skip(problem)
			default:
				t.Fatalf("%v\n%s", problem, debug.Stack())
			}
		}()
		body()
	})
}

const noFixtures skipped = "ATB_FIXTURES is not set"

func needFixtures(t *testing.T) {
	if os.Getenv("ATB_FIXTURES") == "" {
		t.Skip(noFixtures)
	}
}

func fixture(name string) string {
	folder := os.Getenv("ATB_FIXTURES")
	if folder == "" {
		panic(noFixtures)
	}
	return filepath.Join(folder, name)
}

// device is where tensor, grid, zeros and ones put what they make.
var device = torch.CPU

func moveTo(t *testing.T, chosen torch.Device) {
	device = chosen
	t.Cleanup(func() { device = torch.CPU })
}

func useDevice(t *testing.T) {
	moveTo(t, must(torch.ParseDevice(cmp.Or(os.Getenv("ATB_DEVICE"), "cpu"))))
}

func placed(t *torch.Tensor) *torch.Tensor {
	if device == torch.CPU {
		return t
	}
	return t.ToDevice(device)
}

func tensor[T torch.Element](data ...T) *torch.Tensor { return placed(must(torch.FromSlice(data))) }

func grid() *torch.Tensor { return placed(must(torch.Arange(6))).View([]int{2, 3}) }

func zeros(shape ...int) *torch.Tensor { return placed(must(torch.Zeros(shape))) }

func ones(shape ...int) *torch.Tensor { return placed(must(torch.Ones(shape))) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T { return torch.Must(value, err) }

func require(condition bool, format string, arguments ...any) {
	if !condition {
		panic(fmt.Sprintf(format, arguments...))
	}
}

func equal[T any](got, want T) {
	require(reflect.DeepEqual(got, want), "got %v, want %v", got, want)
}

func near(got, want, tolerance float64) {
	require(math.Abs(got-want) <= tolerance, "got %v, want %v", got, want)
}

func holds[T torch.Element](t *torch.Tensor, shape []int, data ...T) {
	equal(t.Shape(), append([]int{}, shape...))
	equal(must(torch.ToSlice[T](t)), append([]T{}, data...))
}

func hasKind(err error, kind torch.ErrorKind, phrase string) *torch.Error {
	var failure *torch.Error
	require(errors.As(err, &failure), "got %v, want an error of kind %v", err, kind)
	require(failure.Kind == kind && strings.Contains(failure.Message, phrase), "got %v: %v", failure.Kind, err)
	return failure
}

func fails(kind torch.ErrorKind, phrase string, body func()) *torch.Error {
	return hasKind(torch.Try(body), kind, phrase)
}

func numbersIn(name string) (numbers []float64) {
	for _, word := range strings.Fields(string(must(os.ReadFile(fixture(name))))) {
		numbers = append(numbers, must(strconv.ParseFloat(word, 64)))
	}
	return numbers
}
