package main

import (
	"os"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

const vocabulary, width, heads, layers, tokens = 512, 128, 4, 4, 64

type work func() *torch.Tensor

func sequential(modules ...*nn.Module) *nn.Module { return nn.Sequential(modules) }

func layerNorm() *nn.Module { return nn.LayerNorm([]int{width}) }

type cache struct{ keys, values *torch.Tensor }

func newCache() cache {
	shape := []int{1, heads, 0, width / heads}
	return cache{torch.Must(torch.Zeros(shape)), torch.Must(torch.Zeros(shape))}
}

func extend(scope torch.Scope, past **torch.Tensor, next *torch.Tensor) {
	scope.Replace(past, torch.Must(torch.Cat([]*torch.Tensor{*past, next}, torch.CatOptions{Dim: torch.Some(2)})))
}

type decoderBlock struct{ attentionNorm, mlpNorm, qkv, projection, mlp *nn.Module }

func newDecoderBlock() decoderBlock {
	return decoderBlock{
		attentionNorm: layerNorm(),
		mlpNorm:       layerNorm(),
		qkv:           nn.Linear(width, 3*width),
		projection:    nn.Linear(width, width),
		mlp:           sequential(nn.Linear(width, 4*width), nn.GELU(), nn.Linear(4*width, width)),
	}
}

func (b decoderBlock) forward(scope torch.Scope, x *torch.Tensor, past *cache) *torch.Tensor {
	packed := b.qkv.Forward(b.attentionNorm.Forward(x)).View([]int{1, 3 * heads, 1, -1})
	qkv := packed.Chunk(3, torch.ChunkOptions{Dim: torch.Some(1)})
	extend(scope, &past.keys, qkv[1])
	extend(scope, &past.values, qkv[2])
	mixed := qkv[0].ScaledDotProductAttention(past.keys, past.values)
	x = x.Add(b.projection.Forward(mixed.Reshape([]int{1, width})))
	return x.Add(b.mlp.Forward(b.mlpNorm.Forward(x)))
}

func embed(table *nn.Module, index int64) *torch.Tensor {
	return table.Forward(torch.Must(torch.FromSlice([]int64{index})))
}

func generation() work {
	words, places := nn.Embedding(vocabulary, width), nn.Embedding(tokens, width)
	var blocks [layers]decoderBlock
	for i := range blocks {
		blocks[i] = newDecoderBlock()
	}
	head := sequential(layerNorm(), nn.Linear(width, vocabulary))
	return func() (scores *torch.Tensor) {
		var caches [layers]cache
		for i := range caches {
			caches[i] = newCache()
		}
		var token int64
		for place := range int64(tokens) {
			torch.WithScope(func(scope torch.Scope) {
				x := embed(words, token).Add(embed(places, place))
				for i, block := range blocks {
					x = block.forward(scope, x, &caches[i])
				}
				scope.Replace(&scores, head.Forward(x))
				token = torch.Must(torch.ToValue[int64](scores.Argmax()))
			})
		}
		return scores
	}
}

func convolution(inputs, outputs, size, stride int) *nn.Module {
	options := nn.Conv2dOptions{Stride: []int{stride}, Padding: size / 2, Bias: torch.Some(false)}
	return sequential(nn.Conv2d(inputs, outputs, []int{size}, options), nn.BatchNorm2d(outputs))
}

func relu() *nn.Module { return nn.ReLU(nn.ReLUOptions{Inplace: torch.Some(true)}) }

type residualBlock struct{ path, shortcut *nn.Module }

func newResidualBlock(inputs, outputs int) residualBlock {
	stride := outputs / inputs
	path := sequential(convolution(inputs, outputs, 3, stride), relu(), convolution(outputs, outputs, 3, 1))
	shortcut := nn.Identity()
	if stride != 1 {
		shortcut = convolution(inputs, outputs, 1, stride)
	}
	path.Eval()
	shortcut.Eval()
	return residualBlock{path, shortcut}
}

func classification() work {
	pool := nn.MaxPool2d([]int{3}, nn.MaxPool2dOptions{Stride: []int{2}, Padding: []int{1}})
	stem := sequential(convolution(3, 64, 7, 2), relu(), pool)
	stem.Eval()
	widths := []int{64, 64, 64, 128, 128, 256, 256, 512, 512}
	var blocks []residualBlock
	for i, outputs := range widths[1:] {
		blocks = append(blocks, newResidualBlock(widths[i], outputs))
	}
	head := sequential(nn.AdaptiveAvgPool2d([]int{1}), nn.Flatten(), nn.Linear(512, 1000))
	image := randn(1, 3, 224, 224)
	return func() *torch.Tensor {
		x := stem.Forward(image)
		for _, block := range blocks {
			x = block.path.Forward(x).AddInPlace(block.shortcut.Forward(x)).ReluInPlace()
		}
		return head.Forward(x)
	}
}

func pointwise() work {
	x := randn(10_000_000)
	return func() *torch.Tensor { return x.MulScalar(2).Add(x).Relu() }
}

func training(x *torch.Tensor, model *nn.Module) work {
	y := torch.Must(torch.Randint(10, []int{x.Size(0)}))
	adam, criterion := optim.AdamW(model.Parameters()), nn.CrossEntropyLoss()
	return func() *torch.Tensor {
		adam.ZeroGrad()
		loss := criterion.ForwardLoss(model.Forward(x), y)
		loss.Backward()
		adam.Step()
		return loss
	}
}

func cnn() work {
	padded := nn.Conv2dOptions{Padding: 1}
	return training(randn(16, 1, 28, 28), sequential(
		nn.Conv2d(1, 16, []int{3}, padded), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d([]int{2}),
		nn.Conv2d(16, 32, []int{3}, padded), nn.BatchNorm2d(32), nn.ReLU(), nn.MaxPool2d([]int{2}),
		nn.Flatten(), nn.Linear(1568, 10),
	))
}

func transformer() work {
	sizes := nn.TransformerEncoderLayerOptions{DimFeedforward: torch.Some(128), BatchFirst: torch.Some(true)}
	return training(torch.Must(torch.Randint(100, []int{8, 32})), sequential(
		nn.Embedding(100, 64), nn.TransformerEncoderLayer(64, 4, sizes), nn.TransformerEncoderLayer(64, 4, sizes),
		nn.Flatten(), nn.Linear(2048, 10),
	))
}

func rounds(make func() work, inMode func(func())) func(int) {
	var round work
	return func(count int) {
		if count == 0 {
			check(torch.ManualSeed(0))
			round = make()
		}
		inMode(func() {
			for range count {
				torch.WithScope(func(torch.Scope) { round() })
			}
			if count == 0 {
				round()
				check(torch.SaveSafetensors(os.Args[2], map[string]*torch.Tensor{"result": round()}))
			}
		})
	}
}

// models has the works of tests/benchmarks/model_works.py.
func models() map[string]func(count int) {
	return map[string]func(int){
		"generate":    rounds(generation, torch.InferenceMode),
		"resnet":      rounds(classification, torch.InferenceMode),
		"pointwise":   rounds(pointwise, torch.InferenceMode),
		"cnn":         rounds(cnn, torch.EnableGrad),
		"transformer": rounds(transformer, torch.EnableGrad),
	}
}
