package abi

import (
	"sync"
	"sync/atomic"

	"atenbind/torch/internal/goroutine"
)

// What the blocks around a call have set.
type settings struct {
	scope, modes uint64
	inCallback   bool
}

// A goroutine has no storage of its own, so one that is inside a block has an entry in a table.
// Only that goroutine touches the entry's settings.
type context struct {
	goroutine uintptr
	next      atomic.Pointer[context]
	settings
}

// A call reads a bucket with no lock. An entry that is taken out still leads to the rest.
type bucket struct {
	first   atomic.Pointer[context]
	writing sync.Mutex
}

const bucketBits = 13

var buckets [1 << bucketBits]bucket

func hash(id uintptr, bits int) uint64 { return uint64(id) * 0x9e3779b97f4a7c15 >> (64 - bits) }

func bucketOf(id uintptr) *bucket { return &buckets[hash(id, bucketBits)] }

func findContext(id uintptr) *context {
	c := bucketOf(id).first.Load()
	for c != nil && c.goroutine != id {
		c = c.next.Load()
	}
	return c
}

func addContext(id uintptr) *context {
	c, b := &context{goroutine: id}, bucketOf(id)
	b.writing.Lock()
	defer b.writing.Unlock()
	c.next.Store(b.first.Load())
	b.first.Store(c)
	return c
}

func (c *context) remove() {
	b := bucketOf(c.goroutine)
	b.writing.Lock()
	defer b.writing.Unlock()
	link := &b.first
	for link.Load() != c {
		link = &link.Load().next
	}
	link.Store(c.next.Load())
}

// caller returns what the running goroutine has.
func caller() (around settings, l *lane) {
	goroutine.Pin()
	id := goroutine.ID()
	if c := findContext(id); c != nil {
		around = c.settings
	}
	goroutine.Unpin()
	return around, laneOf(id)
}

// inBlock runs body with the goroutine's settings, and undoes what it did to them.
func inBlock(body func(*settings)) {
	_ = loadError() // so that goroutines wait here, with no thread, while libtorch loads
	goroutine.Pin()
	defer goroutine.Unpin()
	c := findContext(goroutine.ID())
	if c == nil {
		c = addContext(goroutine.ID())
		defer c.remove()
	}
	outer := c.settings
	defer func() { c.settings = outer }()
	body(&c.settings)
}

// InScope runs body in a new scope.
func InScope(body func(scope uint64)) {
	inBlock(func(s *settings) {
		s.scope = openScope(s.scope)
		defer closeScope(s.scope)
		body(s.scope)
	})
}

// WithGrad runs body with autograd on or off.
func WithGrad(enabled bool, body func()) {
	inBlock(func(s *settings) {
		s.modes = withGrad(s.modes, enabled)
		body()
	})
}

// WithInference runs body in inference mode.
func WithInference(body func()) {
	inBlock(func(s *settings) {
		s.modes = withInference(s.modes)
		body()
	})
}

// WithAutocast runs body with autocast on, or off if dtype is -1. It panics if libtorch refuses.
func WithAutocast(deviceType, dtype int, body func()) {
	inBlock(func(s *settings) {
		var err error
		if s.modes, err = withAutocast(s.modes, deviceType, dtype); err != nil {
			panic(err)
		}
		holdModes(s.modes)
		defer releaseModes(s.modes)
		body()
	})
}
