package bpe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// ReadJSON reads one of the files in a model's folder.
func ReadJSON(folder, name string, into any) error {
	path := filepath.Join(folder, name)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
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

type splitter struct {
	Type          string
	Individual    bool `json:"individual_digits"`
	AddsSpace     bool `json:"add_prefix_space"`
	Pretokenizers []splitter
}

type addedToken struct {
	ID      int
	Content string
}

// A description is what tokenizer.json holds. A merge is a pair, or else both with a space between.
type description struct {
	Added      []addedToken `json:"added_tokens"`
	Normalizer any
	Splitter   splitter `json:"pre_tokenizer"`
	Model      struct {
		Vocab  map[string]int
		Merges []any
	}
}

// GPT-2 was published before there was a tokenizer.json.
func (d *description) readOlderFiles(folder string) error {
	if err := ReadJSON(folder, "vocab.json", &d.Model.Vocab); err != nil {
		return err
	}
	merges, err := os.ReadFile(filepath.Join(folder, "merges.txt"))
	for line := range strings.Lines(string(merges)) {
		if !strings.HasPrefix(line, "#version:") {
			d.Model.Merges = append(d.Model.Merges, line)
		}
	}
	d.Splitter.Type = "ByteLevel"
	if id, ok := d.Model.Vocab["<|endoftext|>"]; ok {
		d.Added = []addedToken{{id, "<|endoftext|>"}}
	}
	return err
}

// Load reads tokenizer.json in a model's folder, or else vocab.json and merges.txt.
func Load(folder string) (*Tokenizer, error) {
	var d description
	err := ReadJSON(folder, "tokenizer.json", &d)
	if errors.Is(err, fs.ErrNotExist) {
		err = d.readOlderFiles(folder)
	}
	if err != nil {
		return nil, err
	}

	t, last := &Tokenizer{IDs: map[string]int{}, ranks: map[[2]string]int{}}, d.Splitter
	if steps := last.Pretokenizers; len(steps) == 2 && steps[0].Type == "Digits" && steps[0].Individual {
		t.splitsDigits, last = true, steps[1]
	}
	if last.Type != "ByteLevel" || last.AddsSpace || d.Normalizer != nil {
		return nil, fmt.Errorf("%s: its tokenizer does not split text as GPT-2's or SmolLM's does", folder)
	}
	read := newByteReader()
	for spelled, id := range d.Model.Vocab {
		t.IDs[read(spelled)] = id
	}
	for _, token := range d.Added {
		t.IDs[token.Content] = token.ID
		if token.Content != "" {
			t.special = append(t.special, token.Content)
		}
	}
	t.Texts = make([]string, len(t.IDs))
	for text, id := range t.IDs {
		if id < 0 || id >= len(t.Texts) {
			return nil, fmt.Errorf("%s: the token %q is number %d of %d", folder, text, id, len(t.Texts))
		}
		t.Texts[id] = text
	}
	for rank, merge := range d.Model.Merges {
		if both, ok := merge.([]any); ok && len(both) == 2 {
			merge = fmt.Sprint(both[0], " ", both[1])
		}
		if pair := strings.Fields(fmt.Sprint(merge)); len(pair) == 2 {
			t.ranks[[2]string{read(pair[0]), read(pair[1])}] = rank
		}
	}
	return t, nil
}
