// The cases that other bindings got wrong, and all that a program needs besides operators.
//
// usage: cases FIXTURES SCRATCH [GROUP]. It leaves SCRATCH/written.safetensors for PyTorch to read.
package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"atenbind/torch"
)

var passed, failed int

func main() {
	check(torch.SetNumThreads(1))
	groups := []struct {
		name string
		run  func()
	}{{"values", values}, {"errors", failures}, {"runtime", runtimeFunctions}, {"files", files}, {"meanings", meanings}, {"scripts", scripts}, {"threads", threads}, {"memory", memory}}
	for _, group := range groups {
		if len(os.Args) < 4 || os.Args[3] == group.name {
			group.run()
		}
	}
	fmt.Printf("cases: %d ok, %d wrong\n", passed, failed)
	if failed > 0 || passed == 0 {
		os.Exit(1)
	}
}

// test runs one case, which fails by panicking.
func test(name string, body func()) {
	defer func() {
		if problem := recover(); problem != nil {
			failed++
			fmt.Printf("FAILED %s: %v\n", name, problem)
		} else {
			passed++
			fmt.Println("ok", name)
		}
	}()
	body()
}

func fixture(name string) string { return filepath.Join(os.Args[1], name) }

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

func tensor[T torch.Element](data ...T) *torch.Tensor { return must(torch.FromSlice(data)) }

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
