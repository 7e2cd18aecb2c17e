package main

import (
	"fmt"
	"strings"

	"atenbind/torch"
	"examples/bpe"
)

type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"activation_function"`
	Layers     int     `json:"n_layer"`
	Heads      int     `json:"n_head"`
	Width      int     `json:"n_embd"`
	Positions  int     `json:"n_positions"`
	Epsilon    float64 `json:"layer_norm_epsilon"`
}

// An affine is a projection or a layer norm. A projection's weight is inputs by outputs.
type affine struct{ weight, bias *torch.Tensor }

type block struct {
	attentionNorm, qkv, mix affine
	mlpNorm, up, down       affine
	cache                   *torch.Tensor // keys and values: [2, 1, heads, window, width of a head]
}

type model struct {
	config
	words, positions, head *torch.Tensor
	blocks                 []block
	lastNorm               affine
	window, length         int // the tokens that the caches have room for, and those that they hold
}

func loadModel(folder string, device torch.Device, window int) (*model, error) {
	m := &model{}
	if err := bpe.ReadJSON(folder, "config.json", &m.config); err != nil {
		return nil, err
	}
	if m.Type != "gpt2" || m.Activation != "gelu_new" || m.Heads < 1 || m.Positions < 1 {
		return nil, fmt.Errorf("%s is not GPT-2: its configuration is %+v", folder, m.config)
	}
	if m.window = m.Positions; window > 0 {
		m.window = min(window, m.Positions)
	}
	weights, err := torch.LoadTensors(folder, torch.LoadTensorsOptions{Device: torch.Some(device)})
	if err != nil {
		return nil, err
	}

	var missing []string
	find := func(name string) *torch.Tensor {
		for _, prefix := range []string{"", "transformer."} {
			if weight := weights[prefix+name]; weight != nil {
				return weight
			}
		}
		missing = append(missing, name)
		return nil
	}
	pair := func(name string) affine { return affine{find(name + ".weight"), find(name + ".bias")} }
	m.words, m.positions, m.lastNorm = find("wte.weight"), find("wpe.weight"), pair("ln_f")
	if m.head = weights["lm_head.weight"]; m.head == nil {
		m.head = m.words
	}
	for i := range m.Layers {
		part := func(name string) affine { return pair(fmt.Sprintf("h.%d.%s", i, name)) }
		m.blocks = append(m.blocks, block{
			attentionNorm: part("ln_1"), qkv: part("attn.c_attn"), mix: part("attn.c_proj"),
			mlpNorm: part("ln_2"), up: part("mlp.c_fc"), down: part("mlp.c_proj"),
		})
	}
	if missing != nil {
		return nil, fmt.Errorf("%s lacks the weights %s", folder, strings.Join(missing, ", "))
	}
	return m, torch.Try(func() {
		for i := range m.blocks {
			m.blocks[i].cache = m.words.NewEmpty([]int{2, 1, m.Heads, m.window, m.Width / m.Heads})
		}
	})
}

func (a affine) project(x *torch.Tensor) *torch.Tensor {
	return a.bias.Addmm(x, a.weight)
}

func (m *model) normalise(x *torch.Tensor, by affine) *torch.Tensor {
	return x.LayerNorm([]int{m.Width},
		torch.LayerNormOptions{Weight: by.weight, Bias: by.bias, Eps: torch.Some(m.Epsilon)})
}

func (m *model) attend(b block, x *torch.Tensor) *torch.Tensor {
	count := x.Shape()[0]
	qkv := b.qkv.project(x).View([]int{1, count, 3, m.Heads, -1}).Permute([]int{2, 0, 3, 1, 4})
	b.cache.Narrow(3, m.length, count).CopyInPlace(qkv.At(torch.From(1)))
	seen := b.cache.Narrow(3, 0, m.length+count)
	mixed := qkv.At(0).ScaledDotProductAttention(seen.At(0), seen.At(1),
		torch.ScaledDotProductAttentionOptions{IsCausal: torch.Some(count > 1)})
	return b.mix.project(mixed.Transpose(1, 2).ReshapeAs(x))
}

// next adds tokens to the caches, and returns the logits of the one after them. It takes several at
// once only while the caches are empty.
func (m *model) next(tokens []int) *torch.Tensor {
	x := m.words.At(tokens).Add(m.positions.Narrow(0, m.length, len(tokens)))
	for _, b := range m.blocks {
		x = x.Add(m.attend(b, m.normalise(x, b.attentionNorm)))
		hidden := b.up.project(m.normalise(x, b.mlpNorm))
		x = x.Add(b.down.project(hidden.Gelu(torch.GeluOptions{Approximate: torch.Some("tanh")})))
	}
	m.length += len(tokens)
	return m.head.Mv(m.normalise(x.At(-1), m.lastNorm))
}
