// Trains a character-level LSTM on a text file with Adam, then samples from it.
//
//	go run ./lstm ../text.txt [STEPS]
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

const hidden, window, batch = 64, 32, 16

type model struct {
	embed *nn.Module
	lstm  nn.LstmModule
	head  *nn.Module
}

func newModel(alphabet int) model {
	batchFirst := nn.LSTMOptions{BatchFirst: torch.Some(true)}
	return model{nn.Embedding(alphabet, hidden), nn.LSTM(hidden, hidden, batchFirst), nn.Linear(hidden, alphabet)}
}

// forward maps [batch, time] characters to [batch, time, alphabet] scores, and the next state.
func (m model) forward(characters, h, c *torch.Tensor) (scores, nextH, nextC *torch.Tensor) {
	y, h, c := m.lstm.Forward(m.embed.Forward(characters), nn.ModuleForwardLstmOptions{Hidden: h, Cell: c})
	return m.head.Forward(y), h, c
}

func (m model) train(text *torch.Tensor, steps int) {
	adam := optim.Adam(nn.ModuleOf(m).Parameters(), optim.AdamOptions{Lr: torch.Some(0.01)})
	windows := text.Unfold(0, window+1, 1)
	for step := 1; step <= steps; step++ {
		torch.WithScope(func(torch.Scope) {
			rows := windows.At(torch.RandintOf(windows.Size(0), batch))
			scores, _, _ := m.forward(rows.At(torch.Whole, torch.Until(-1)), nil, nil)
			loss := scores.Transpose(1, 2).CrossEntropyLoss(rows.At(torch.Whole, torch.From(1)))
			adam.ZeroGrad()
			loss.Backward()
			adam.Step()
			if step == 1 || step%50 == 0 {
				fmt.Printf("step %d loss %.4f\n", step, loss)
			}
		})
	}
}

func (m model) sample(first *torch.Tensor, alphabet []rune) (text []rune) {
	character := first.ViewOf(1, 1)
	var h, c *torch.Tensor
	torch.NoGrad(func() {
		for range 200 {
			text = append(text, alphabet[character.ItemInt()])
			torch.WithScope(func(scope torch.Scope) {
				scores, nextH, nextC := m.forward(character, h, c)
				scope.Replace(&character, scores.At(0).MulScalar(2).Softmax(-1).Multinomial(1))
				scope.Replace(&h, nextH)
				scope.Replace(&c, nextC)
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

	m := newModel(len(alphabet))
	text := torch.Must(torch.FromSlice(codes))
	m.train(text, steps)
	fmt.Printf("sample:\n%s\n", string(m.sample(text.At(0), alphabet)))
}
