// Package bpe is the byte-level tokenizer of GPT-2, SmolLM and the like, for the examples gpt2 and chat.
package bpe

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a contraction, or else letters, digits or other signs with at most one space before them,
// or else white space. No token spans two words.
var wordPattern = regexp.MustCompile(
	`^(?:'(?:[stmd]|re|ve|ll)| ?\pL+| ?\pN+| ?[^\s\v\x85\pZ\pL\pN]+|[\s\v\x85\pZ]+)`)

var digitPattern = regexp.MustCompile(`\pN|\PN+`)

// A Tokenizer does byte-pair encoding. Its strings are bytes, and need not be whole characters.
type Tokenizer struct {
	Texts []string
	IDs   map[string]int

	ranks        map[[2]string]int // the lowest is merged first
	special      []string
	splitsDigits bool
}

// White space leaves its last character to the word that follows.
func firstWord(text string) string {
	word := wordPattern.FindString(text)
	last, size := utf8.DecodeLastRuneInString(word)
	if unicode.IsSpace(last) && size < len(word) && len(word) < len(text) {
		return word[:len(word)-size]
	}
	return word
}

func (t *Tokenizer) merge(word string) []string {
	parts := make([]string, len(word))
	for i := range parts {
		parts[i] = word[i : i+1]
	}
	for {
		best, bestRank := -1, 0
		for i := range len(parts) - 1 {
			if rank, ok := t.ranks[[2]string(parts[i:])]; ok && (best < 0 || rank < bestRank) {
				best, bestRank = i, rank
			}
		}
		if best < 0 {
			return parts
		}
		parts = slices.Replace(parts, best, best+2, parts[best]+parts[best+1])
	}
}

// EncodePlain takes the spelling of a special token for ordinary text.
func (t *Tokenizer) EncodePlain(text string) (tokens []int) {
	stretches := []string{text}
	if t.splitsDigits {
		stretches = digitPattern.FindAllString(text, -1)
	}
	for _, rest := range stretches {
		for rest != "" {
			word := firstWord(rest)
			for _, part := range t.merge(word) {
				if id, ok := t.IDs[part]; ok { // a vocabulary may lack the bytes that its texts lacked
					tokens = append(tokens, id)
				}
			}
			rest = rest[len(word):]
		}
	}
	return tokens
}

// Encode also knows the special tokens, such as <|endoftext|>.
func (t *Tokenizer) Encode(text string) []int {
	for _, special := range t.special {
		if before, after, found := strings.Cut(text, special); found {
			return slices.Concat(t.Encode(before), []int{t.IDs[special]}, t.Encode(after))
		}
	}
	return t.EncodePlain(text)
}
