package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"atenbind/torch"
	"atenbind/torch/nn"
	"examples/bpe"
)

type rotation struct {
	Type  string  `json:"rope_type"`
	Theta float64 `json:"rope_theta"`
}

type config struct {
	Type       string   `json:"model_type"`
	Activation string   `json:"hidden_act"`
	Layers     int      `json:"num_hidden_layers"`
	Heads      int      `json:"num_attention_heads"`
	KeyHeads   int      `json:"num_key_value_heads"`
	Width      int      `json:"hidden_size"`
	HeadWidth  int      `json:"head_dim"`
	Positions  int      `json:"max_position_embeddings"`
	Epsilon    float64  `json:"rms_norm_eps"`
	Theta      float64  `json:"rope_theta"`
	Rotation   rotation `json:"rope_parameters"`
	Scaling    any      `json:"rope_scaling"`
	End        any      `json:"eos_token_id"` // one, or a list
}

type projection struct {
	weight, bias *torch.Tensor
	adapter      *nn.Module // nil without LoRA
}

type block struct {
	attentionNorm, mlpNorm       *torch.Tensor
	q, k, v, mix, gate, up, down projection
}

type model struct {
	config
	words, lastNorm *torch.Tensor
	head            projection
	blocks          []block
}

// loadModel maps the weights, so the first token waits only for their pages.
func loadModel(folder string) (*model, error) {
	m := &model{}
	if err := bpe.ReadJSON(folder, "config.json", &m.config); err != nil {
		return nil, err
	}
	m.KeyHeads, m.Theta = cmp.Or(m.KeyHeads, m.Heads), cmp.Or(m.Rotation.Theta, m.Theta, 10000)
	isScaled := m.Scaling != nil || cmp.Or(m.Rotation.Type, "default") != "default"
	if m.Type != "llama" || m.Activation != "silu" || min(m.Heads, m.KeyHeads, m.Positions) < 1 || isScaled {
		return nil, fmt.Errorf("%s is no Llama with plain rotary positions: its configuration is %+v", folder, m.config)
	}
	m.HeadWidth = cmp.Or(m.HeadWidth, m.Width/m.Heads)
	weights, err := torch.MapTensors(folder)
	if err != nil {
		return nil, err
	}

	var missing []string
	find := func(name string) *torch.Tensor {
		if weights[name] == nil {
			missing = append(missing, name)
		}
		return weights[name]
	}
	m.words, m.lastNorm = find("model.embed_tokens.weight"), find("model.norm.weight")
	m.head.weight = cmp.Or(weights["lm_head.weight"], m.words)
	for i := range m.Layers {
		prefix := fmt.Sprintf("model.layers.%d.", i)
		part := func(name string) projection {
			return projection{weight: find(prefix + name + "_proj.weight"), bias: weights[prefix+name+"_proj.bias"]}
		}
		m.blocks = append(m.blocks, block{
			find(prefix + "input_layernorm.weight"), find(prefix + "post_attention_layernorm.weight"),
			part("self_attn.q"), part("self_attn.k"), part("self_attn.v"), part("self_attn.o"),
			part("mlp.gate"), part("mlp.up"), part("mlp.down"),
		})
	}
	if missing != nil {
		return nil, fmt.Errorf("%s lacks the weights %s", folder, strings.Join(missing, ", "))
	}
	return m, nil
}

// newCache has room for each layer's keys and values. They are float32, in which attention is fastest.
func (m *model) newCache(length int) *torch.Tensor {
	return torch.EmptyOf(m.Layers, 2, m.KeyHeads, length, m.HeadWidth)
}

// angles has, for each of count positions, the cosines and the signed sines that turn a head.
func (m *model) angles(first, count int) *torch.Tensor {
	var numbers []float32
	half := m.HeadWidth / 2
	for position := first; position < first+count; position++ {
		row := make([]float32, 4*half)
		for i := range half {
			sin, cos := math.Sincos(float64(position) * math.Pow(m.Theta, -float64(i)/float64(half)))
			row[i], row[half+i], row[2*half+i], row[3*half+i] = float32(cos), float32(cos), float32(-sin), float32(sin)
		}
		numbers = append(numbers, row...)
	}
	return torch.Must(torch.FromSlice(numbers, count, 2, 1, m.HeadWidth))
}

func (p projection) apply(x *torch.Tensor) *torch.Tensor {
	var options torch.LinearOptions
	if p.bias != nil {
		options.Bias = p.bias.TypeAs(x)
	}
	y := x.Linear(p.weight.TypeAs(x), options)
	if p.adapter != nil {
		y = y.Add(p.adapter.Forward(x))
	}
	return y
}

func (m *model) normalise(x, weight *torch.Tensor) *torch.Tensor {
	return x.RmsNorm([]int{m.Width}, torch.RmsNormOptions{Weight: weight.TypeAs(x), Eps: torch.Some(m.Epsilon)})
}

// The queries that share a key head go in as rows of one head, so the cache is never copied.
func (m *model) attend(b block, x, angles, cache, mask *torch.Tensor) *torch.Tensor {
	count := x.Size(0)
	heads := func(x *torch.Tensor) *torch.Tensor { return x.Reshape([]int{count, -1, m.HeadWidth}) }
	q, k, v := b.q.apply(x), b.k.apply(x), b.v.apply(x)
	both := heads(torch.CatAlong(1, q, k)).TypeAs(cache)
	swapped := both.Roll([]int{m.HeadWidth / 2}, torch.RollOptions{Dims: []int{2}})
	both = both.Mul(angles.Select(1, 0)).Addcmul(swapped, angles.Select(1, 1)).Transpose(0, 1)

	keys, values := cache.Narrow(0, 0, 1), cache.Narrow(0, 1, 1)
	keys.Narrow(2, -count, count).CopyInPlace(both.Narrow(0, m.Heads, m.KeyHeads))
	values.Narrow(2, -count, count).CopyInPlace(heads(v).Transpose(0, 1))
	queries := both.Narrow(0, 0, m.Heads).Reshape([]int{1, m.KeyHeads, -1, m.HeadWidth})
	mixed := queries.ScaledDotProductAttention(keys, values, torch.ScaledDotProductAttentionOptions{AttnMask: mask})
	return b.mix.apply(mixed.Reshape([]int{m.Heads, count, -1}).Transpose(0, 1).Reshape([]int{count, -1}).TypeAs(x))
}

// states writes the tokens' keys and values to the end of each layer's cache, and returns what the last
// layer makes of them. One token is bound by reading the weights, and so keeps their dtype. Several are
// bound by arithmetic, which every processor has for float32.
func (m *model) states(tokens, angles *torch.Tensor, length int, cacheOf func(layer int) *torch.Tensor) *torch.Tensor {
	x, count := m.words.Embedding(tokens), tokens.Size(0)
	var mask *torch.Tensor
	if count > 1 {
		x = x.TypeAs(angles)
		mask = angles.NewOnes([]int{count, length}).Tril(torch.TrilOptions{Diagonal: torch.Some(length - count)})
		mask = mask.Log().Repeat([]int{m.Heads / m.KeyHeads, 1})
	}
	for i, b := range m.blocks {
		torch.WithScope(func(scope torch.Scope) {
			x = x.Add(m.attend(b, m.normalise(x, b.attentionNorm), angles, cacheOf(i), mask))
			normal := m.normalise(x, b.mlpNorm)
			x = x.Add(b.down.apply(b.gate.apply(normal).Silu().Mul(b.up.apply(normal))))
			scope.Keep(x)
		})
	}
	return x
}

// next returns the logits of the token after some others.
func (m *model) next(tokens, angles, cache *torch.Tensor) *torch.Tensor {
	x := m.states(tokens, angles, cache.Size(3), func(layer int) *torch.Tensor { return cache.Select(0, layer) })
	last := m.normalise(x.Narrow(0, -1, 1), m.lastNorm).TypeAs(m.words)
	return m.head.apply(last).Select(0, 0).TypeAs(cache)
}

// optimised records next for one token and a cache of any length, and returns a faster copy of that.
func (m *model) optimised(precision string) *torch.ExportedModel {
	var examples [][]*torch.Tensor
	for _, length := range []int{5, 7} {
		token := torch.Must(torch.FromSlice([]int64{0}))
		examples = append(examples, []*torch.Tensor{token, m.angles(length-1, 1), m.newCache(length).ZeroInPlace()})
	}
	function := func(in []*torch.Tensor) []*torch.Tensor { return []*torch.Tensor{m.next(in[0], in[1], in[2])} }
	recorded := torch.Must(torch.ExportModel(function, examples))
	defer recorded.Free()
	var options torch.ExportedModelOptimizeOptions
	if precision != "" {
		options.Precision = torch.Some(precision)
	}
	return torch.Must(recorded.Optimize(options))
}
