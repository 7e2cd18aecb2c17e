// The works of tests/benchmarks/model_works.py, which also describes the requests and answers.
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"atenbind/torch"
	"atenbind/torch/nn"
)

const vocabulary, width, heads, layers, tokens = 512, 128, 4, 4, 64

type work func() *torch.Tensor

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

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
	image := torch.Must(torch.Randn([]int{1, 3, 224, 224}))
	return func() *torch.Tensor {
		x := stem.Forward(image)
		for _, block := range blocks {
			x = block.path.Forward(x).AddInPlace(block.shortcut.Forward(x)).ReluInPlace()
		}
		return head.Forward(x)
	}
}

func pointwise() work {
	x := torch.Must(torch.Randn([]int{10_000_000}))
	return func() *torch.Tensor { return x.MulScalar(2).Add(x).Relu() }
}

func main() {
	check(torch.SetNumThreads(1))
	check(torch.ManualSeed(0))
	generate, resnet, chain := generation(), classification(), pointwise()
	works := map[string]work{"generate": generate, "resnet": resnet, "pointwise": chain}
	for {
		var name string
		var count int
		if _, err := fmt.Scan(&name, &count); err != nil {
			return
		}
		start := time.Now()
		torch.InferenceMode(func() {
			for range count {
				torch.WithScope(func(torch.Scope) { works[name]() })
			}
			if count == 0 {
				torch.WithScope(func(torch.Scope) {
					check(torch.SaveSafetensors(os.Args[1], map[string]*torch.Tensor{"result": works[name]()}, nil))
				})
			}
		})
		fmt.Println(time.Since(start).Nanoseconds())
	}
}
