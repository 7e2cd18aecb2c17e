// Trains a character-level LSTM on a text file with Adam, then samples from it.
//
//	go run ./lstm ../text.txt [STEPS]
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"

	"atenbind/torch"
)

const (
	hidden, window, batch = 64, 32, 16
	rate, beta1, beta2    = 0.01, 0.9, 0.999
)

// A parameter is a tensor, and the two running averages that Adam keeps for it.
type parameter struct{ value, mean, square *torch.Tensor }

func newParameter(shape ...int) parameter {
	value := torch.Must(torch.Randn(shape)).MulScalar(0.1)
	return parameter{mean: value.ZerosLike(), square: value.ZerosLike(), value: value.SetRequiresGrad()}
}

func (p parameter) update(step int) {
	grad := p.value.Grad()
	p.mean.LerpInPlace(grad, 1-beta1)
	p.square.LerpInPlace(grad.Square(), 1-beta2)
	mean := p.mean.DivScalar(1 - math.Pow(beta1, float64(step)))
	square := p.square.DivScalar(1 - math.Pow(beta2, float64(step)))
	p.value.SubInPlace(mean.MulScalar(rate).Div(square.Sqrt().AddScalar(1e-8))).ClearGrad()
}

type model struct{ embedding, input, recurrent, output parameter }

// forward maps [batch, time] characters to [batch, time, alphabet] scores, and the next state.
func (m model) forward(characters *torch.Tensor, state []*torch.Tensor) (*torch.Tensor, []*torch.Tensor) {
	if state == nil {
		zeros := torch.Must(torch.Zeros([]int{1, characters.Size(0), hidden}))
		state = []*torch.Tensor{zeros, zeros}
	}
	weights := []*torch.Tensor{m.input.value, m.recurrent.value}
	y, h, c := m.embedding.value.Embedding(characters).Lstm(state, weights, false, 1, 0, true, false, true)
	return y.Linear(m.output.value), []*torch.Tensor{h, c}
}

func (m model) train(text *torch.Tensor, steps int) {
	windows := text.Unfold(0, window+1, 1)
	for step := 1; step <= steps; step++ {
		torch.WithScope(func(torch.Scope) {
			rows := windows.At(torch.Must(torch.Randint(windows.Size(0), []int{batch})))
			scores, _ := m.forward(rows.At(torch.Whole, torch.Until(-1)), nil)
			loss := scores.Transpose(1, 2).CrossEntropyLoss(rows.At(torch.Whole, torch.From(1)))
			loss.Backward()
			torch.NoGrad(func() {
				for _, p := range []parameter{m.embedding, m.input, m.recurrent, m.output} {
					p.update(step)
				}
			})
			if step == 1 || step%50 == 0 {
				fmt.Printf("step %d loss %.4f\n", step, loss.Item())
			}
		})
	}
}

func (m model) sample(first *torch.Tensor, alphabet []rune) (text []rune) {
	character := first.View([]int{1, 1})
	h := torch.Must(torch.Zeros([]int{1, 1, hidden}))
	c := h.Clone()
	torch.NoGrad(func() {
		for range 200 {
			text = append(text, alphabet[character.Item().(int)])
			torch.WithScope(func(scope torch.Scope) {
				scores, state := m.forward(character, []*torch.Tensor{h, c})
				scope.Replace(&character, scores.At(0).MulScalar(2).Softmax(-1).Multinomial(1))
				scope.Replace(&h, state[0])
				scope.Replace(&c, state[1])
			})
		}
	})
	return text
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: lstm TEXT_FILE [STEPS]")
	}
	steps := 300
	if len(os.Args) > 2 {
		steps = torch.Must(strconv.Atoi(os.Args[2]))
	}
	runes := []rune(string(torch.Must(os.ReadFile(os.Args[1]))))
	alphabet := slices.Compact(slices.Sorted(slices.Values(runes)))
	codes := make([]int, len(runes))
	for i, r := range runes {
		codes[i], _ = slices.BinarySearch(alphabet, r)
	}
	if err := torch.ManualSeed(0); err != nil {
		log.Fatal(err)
	}

	m := model{
		embedding: newParameter(len(alphabet), hidden),
		input:     newParameter(4*hidden, hidden),
		recurrent: newParameter(4*hidden, hidden),
		output:    newParameter(len(alphabet), hidden),
	}
	text := torch.Must(torch.FromSlice(codes))
	m.train(text, steps)
	fmt.Printf("sample:\n%s\n", string(m.sample(text.At(0), alphabet)))
}
