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
		if number, isOne := t.onlyElement(); isOne {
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

// It calls by name, because a package that was generated for a subset may lack the operator.
func (t *Tensor) onlyElement() (any, bool) {
	results, err := CallOperator("aten::item", []any{t})
	if err != nil {
		return nil, false
	}
	return results[0], true
}
