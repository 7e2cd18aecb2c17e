// What only Go can get wrong. The conformance kit has the cases that every language shares.
//
// FIXTURES is the folder of files that PyTorch wrote, and ATB_DEVICE, such as cuda:0, is the device
// of the groups that can run on any.
package cases

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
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

// test runs one case, which fails by panicking, as the binding's methods do.
func test(t *testing.T, name string, body func()) {
	t.Run(name, func(t *testing.T) {
		defer func() {
			if problem := recover(); problem != nil {
				t.Fatalf("%v\n%s", problem, debug.Stack())
			}
		}()
		body()
	})
}

func fixture(name string) string { return filepath.Join(os.Getenv("FIXTURES"), name) }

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
