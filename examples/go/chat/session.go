package main

import (
	"log"
	"sync"
	"sync/atomic"

	"atenbind/torch"
)

// A long prompt goes in by pieces, which bounds the memory of its attention.
const mostAtOnce = 128

// A session is a text so far, with a cache of a fixed size for its last tokens.
type session struct {
	*model
	cache  *torch.Tensor
	held   []int // the tokens in the cache
	window int

	step     atomic.Pointer[torch.ExportedModel] // nil until it is ready
	prepared sync.Once
}

// prepare makes the fast step, once. Until then, and if it fails, the model runs call by call.
func (s *session) prepare(precision string) {
	s.prepared.Do(func() {
		var step *torch.ExportedModel
		if err := torch.Try(func() { step = s.optimised(precision) }); err != nil {
			log.Printf("the model runs without being optimised: %v", err)
		}
		s.step.Store(step)
	})
}

// feed adds tokens to the text, and returns the logits of the next. A full cache starts again from the
// later half of what it held.
func (s *session) feed(tokens []int) (logits *torch.Tensor) {
	if len(s.held)+len(tokens) > s.window {
		all := append(s.held, tokens...)
		kept := min(s.window, max(len(tokens), (s.window+1)/2))
		s.held, tokens = nil, all[len(all)-kept:]
	}
	for len(tokens) > 0 {
		piece := tokens[:min(len(tokens), mostAtOnce)]
		ids, angles := torch.Must(torch.FromSlice(piece)), s.angles(len(s.held), len(piece))
		s.held, tokens = append(s.held, piece...), tokens[len(piece):]
		cache := s.cache.Narrow(3, 0, len(s.held))
		if step := s.step.Load(); step != nil && len(piece) == 1 {
			logits = torch.Must(step.Run([]*torch.Tensor{ids, angles, cache}))[0]
		} else {
			logits = s.next(ids, angles, cache)
		}
	}
	return logits
}
