package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const endOfText = "<|endoftext|>"

// A word is a contraction, or else letters, digits or other signs with at most one space before them,
// or else white space. No token spans two words.
var wordPattern = regexp.MustCompile(
	`^(?:'(?:[stmd]|re|ve|ll)| ?\pL+| ?\pN+| ?[^\s\v\x85\pZ\pL\pN]+|[\s\v\x85\pZ]+)`)

// A tokenizer does byte-pair encoding. Its strings are bytes, and need not be whole characters.
type tokenizer struct {
	texts []string
	ids   map[string]int
	ranks map[[2]string]int // the lowest is merged first
}

// The files spell a byte as its Latin-1 character if that is visible, and the rest as U+0100 onwards.
func newByteReader() func(spelled string) string {
	bytes, spare := map[rune]byte{}, rune(256)
	for letter := range rune(256) {
		if unicode.IsPrint(letter) && letter != ' ' {
			bytes[letter] = byte(letter)
		} else {
			bytes[spare] = byte(letter)
			spare++
		}
	}
	return func(spelled string) string {
		var text []byte
		for _, letter := range spelled {
			text = append(text, bytes[letter])
		}
		return string(text)
	}
}

func loadTokenizer(folder string) (*tokenizer, error) {
	var vocabulary map[string]int
	if err := readJSON(filepath.Join(folder, "vocab.json"), &vocabulary); err != nil {
		return nil, err
	}
	merges, err := os.ReadFile(filepath.Join(folder, "merges.txt"))
	if err != nil {
		return nil, err
	}

	read := newByteReader()
	t := &tokenizer{make([]string, len(vocabulary)), map[string]int{}, map[[2]string]int{}}
	for spelled, id := range vocabulary {
		if id < 0 || id >= len(t.texts) {
			return nil, fmt.Errorf("%s: the token %q is number %d of %d", folder, spelled, id, len(t.texts))
		}
		t.texts[id] = read(spelled)
		t.ids[t.texts[id]] = id
	}
	for rank, line := range strings.Split(string(merges), "\n") {
		if pair := strings.Fields(line); len(pair) == 2 && pair[0] != "#version:" {
			t.ranks[[2]string{read(pair[0]), read(pair[1])}] = rank
		}
	}
	return t, nil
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

func (t *tokenizer) merge(word string) []string {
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

func (t *tokenizer) encode(text string) (tokens []int) {
	for i, rest := range strings.Split(text, endOfText) {
		if i > 0 {
			tokens = append(tokens, t.ids[endOfText])
		}
		for rest != "" {
			word := firstWord(rest)
			for _, part := range t.merge(word) {
				tokens = append(tokens, t.ids[part])
			}
			rest = rest[len(word):]
		}
	}
	return tokens
}
