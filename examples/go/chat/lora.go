package main

import (
	"fmt"
	"os"

	"atenbind/torch"
	"atenbind/torch/functional"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

const rank, strength = 8, 2

// newAdapter makes a low-rank change to a weight, which is zero at first.
func newAdapter(weight *torch.Tensor) *nn.Module {
	return nn.DefineModule("Adapter", func(self *nn.Module) {
		noBias := nn.LinearOptions{Bias: torch.Some(false)}
		down := self.Add("lora_A", nn.Linear(weight.Size(1), rank, noBias))
		up := self.Add("lora_B", nn.Linear(rank, weight.Size(0), noBias))
		nn.InitZeros(up.Parameter("weight"))
		self.SetForward(func(x *torch.Tensor) *torch.Tensor {
			return up.Forward(down.Forward(x.ToDtype(torch.Float32))).MulScalar(strength).TypeAs(x)
		})
	})
}

// adapt gives each layer's queries and values an adapter. They learn a text if there is one, and are
// then saved if there is a path. Otherwise they come from that path.
func (c *chat) adapt(path, textPath string) error {
	adapters := nn.NewModule()
	for i := range c.blocks {
		b, layer := &c.blocks[i], adapters.Append(nn.NewModule())
		b.q.adapter, b.v.adapter = layer.Add("q_proj", newAdapter(b.q.weight)), layer.Add("v_proj", newAdapter(b.v.weight))
	}
	defer adapters.Freeze()
	if textPath == "" {
		return adapters.Load(path)
	}
	text, err := os.ReadFile(textPath)
	if err != nil {
		return err
	}
	tokens := c.words.Encode(string(text))
	if len(tokens) < 3 {
		return fmt.Errorf("%s is too short to learn from", textPath)
	}
	if err := torch.Try(func() { c.teach(adapters, tokens) }); err != nil || path == "" {
		return err
	}
	return adapters.Save(path)
}

// teach takes the text's pieces in turn. Each layer gets a cache of its own, which backward needs unchanged.
func (m *model) teach(adapters *nn.Module, text []int) {
	count := min(len(text)-1, mostAtOnce)
	adam := optim.AdamW(adapters.Parameters(), optim.AdamWOptions{Lr: torch.Some(0.002)})
	for step := range *teachSteps {
		torch.WithScope(func(torch.Scope) {
			start := min(step%((len(text)+count-2)/count)*count, len(text)-1-count)
			tokens := torch.Must(torch.FromSlice(text[start : start+count+1]))
			x := m.states(tokens.Narrow(0, 0, count), m.angles(0, count), count, func(int) *torch.Tensor {
				return torch.EmptyOf(2, m.KeyHeads, count, m.HeadWidth)
			})
			loss := functional.CrossEntropy(m.head.apply(m.normalise(x, m.lastNorm)), tokens.Narrow(0, 1, count))
			adam.ZeroGrad()
			loss.Backward()
			adam.Step()
			fmt.Printf("step %d/%d loss %.4f\n", step+1, *teachSteps, loss.Item())
		})
	}
}
