package torch

import (
	"fmt"
	"io"
	"strings"

	"atenbind/torch/internal/call"
)

// Format lets a verb for numbers, such as %.3f or %d, print the element of a tensor that has one.
// A larger tensor prints as it does with %v, to the verb's precision if that is given.
func (t *Tensor) Format(state fmt.State, verb rune) {
	text := call.Describe(func() (string, error) {
		if !strings.ContainsRune("bdeEfFgGoOxX", verb) {
			return fmt.Sprintf(fmt.FormatString(state, stringVerb(verb)), t.String()), nil
		}
		if number, err := onlyElement(t); err == nil {
			if whole, ok := number.(int); ok && strings.ContainsRune("eEfFgG", verb) {
				number = float64(whole)
			}
			return fmt.Sprintf(fmt.FormatString(state, verb), number), nil
		}
		if precision, given := state.Precision(); given {
			return ToText(t, ToTextOptions{Precision: Some(precision)})
		}
		return ToText(t)
	})
	_, _ = io.WriteString(state, text)
}

// A string's %#v would be in quotes.
func stringVerb(verb rune) rune {
	if verb == 'q' {
		return verb
	}
	return 's'
}
