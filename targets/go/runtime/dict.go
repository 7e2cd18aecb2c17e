package torch

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// A Dict is a dict among dynamic values. It has an order of its own, where a map's entries are
// passed as [InOrder] yields them. [Lookup] converts one to a map.
type Dict []DictEntry

// A DictEntry is one key of a [Dict], and its value.
type DictEntry struct {
	Key, Value any // dynamic values
}

// Get returns the value of a key, and whether there is one.
func (d Dict) Get(key any) (any, bool) {
	if place, found := d.indexed(key); found {
		return d[place].Value, true
	}
	isPlain := isPlainKey(key)
	for _, entry := range slices.Backward(d) {
		if isPlain && entry.Key == key || !isPlain && reflect.DeepEqual(entry.Key, key) {
			return entry.Value, true
		}
	}
	return nil, false
}

// A long Dict gets an index at its first lookup, which lasts as long as its memory does. The program
// may change the entries, so the index only says where to look first.
type dictIndex struct {
	length int
	places map[any]int
}

const leastIndexed = 64

var dictIndexes sync.Map // by a weak pointer to the first entry

// A Tuple, for one, has no ==.
func isPlainKey(key any) bool {
	switch key.(type) {
	case string, int:
		return true
	}
	return false
}

func (d Dict) indexed(key any) (place int, found bool) {
	if len(d) < leastIndexed || !isPlainKey(key) {
		return 0, false
	}
	first := weak.Make(&d[0])
	known, _ := dictIndexes.Load(first)
	index, _ := known.(*dictIndex)
	if index == nil || len(d) > 2*index.length {
		index = d.makeIndex()
		if _, hadOne := dictIndexes.Swap(first, index); !hadOne {
			runtime.AddCleanup(&d[0], func(key any) { dictIndexes.Delete(key) }, any(first))
		}
	}
	// An entry that was appended since may have the same key, and the last one counts.
	for place = len(d) - 1; place >= index.length; place-- {
		if d[place].Key == key {
			return place, true
		}
	}
	place, found = index.places[key]
	return place, found && place < len(d) && d[place].Key == key
}

func (d Dict) makeIndex() *dictIndex {
	index := &dictIndex{len(d), make(map[any]int, len(d))}
	for place, entry := range d {
		if isPlainKey(entry.Key) {
			index.places[entry.Key] = place
		}
	}
	return index
}
