package torch

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// InOrder yields the entries of a map in the order in which libtorch gets them. A map that this
// package returned, such as a state dict, remembers the order that its keys had. Any other keys
// follow those, sorted.
func InOrder[K comparable, V any](entries map[K]V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, entry := range sortedEntries(reflect.ValueOf(entries)) {
			key, _ := entry.key.Interface().(K)
			if value, found := entries[key]; found && !yield(key, value) {
				return
			}
		}
	}
}

// The keys in their order, by a weak pointer to their map.
var orders sync.Map

func identityOf(entries reflect.Value) *byte { return (*byte)(entries.UnsafePointer()) }

func rememberOrder(entries reflect.Value, keys []any) {
	if len(keys) > 1 {
		identity := any(weak.Make(identityOf(entries)))
		orders.Store(identity, keys)
		runtime.AddCleanup(identityOf(entries), orders.Delete, identity)
	}
}

type mapEntry struct {
	key, value reflect.Value
	place      int
}

func sortedEntries(v reflect.Value) (entries []mapEntry) {
	known, _ := orders.Load(weak.Make(identityOf(v)))
	keys, _ := known.([]any)
	order := make(map[any]int, len(keys))
	for place, key := range keys {
		order[key] = place
	}
	for key, value := range v.Seq2() {
		place, found := order[key.Interface()]
		if !found {
			place = math.MaxInt
		}
		entries = append(entries, mapEntry{key, value, place})
	}
	slices.SortFunc(entries, func(a, b mapEntry) int {
		if a.place != b.place {
			return cmp.Compare(a.place, b.place)
		}
		return compareKeys(a.key, b.key)
	})
	return entries
}

func compareKeys(a, b reflect.Value) int {
	a, b = reflect.ValueOf(a.Interface()), reflect.ValueOf(b.Interface()) // the keys of a map[any]T
	switch {
	case a.CanInt() && b.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint() && b.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat() && b.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
