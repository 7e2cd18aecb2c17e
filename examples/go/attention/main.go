// Runs a causal attention block whose weights, and input, PyTorch saved.
//
//	go run ./attention attention.safetensors
package main

import (
	"fmt"
	"log"
	"os"

	"atenbind/torch"
	"atenbind/torch/nn"
)

const width, heads = 16, 4

type block struct{ norm, qkv, out *nn.Module }

func (b block) Forward(x *torch.Tensor) *torch.Tensor {
	qkv := b.qkv.Forward(b.norm.Forward(x)).Unflatten(2, []int{3, heads, width / heads}).PermuteOf(2, 0, 3, 1, 4)
	mixed := qkv.At(0).ScaledDotProductAttention(qkv.At(1), qkv.At(2),
		torch.ScaledDotProductAttentionOptions{IsCausal: torch.Some(true)})
	return x.Add(b.out.Forward(mixed.Transpose(1, 2).ReshapeAs(x)))
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: attention WEIGHTS")
	}
	weights, err := torch.LoadTensors(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	input := weights["input"]
	delete(weights, "input")

	model := nn.ModuleOf(block{nn.LayerNorm([]int{width}), nn.Linear(width, 3*width), nn.Linear(width, width)})
	if _, _, err := model.LoadStateDict(weights); err != nil {
		log.Fatal(err)
	}
	model.Eval()
	torch.InferenceMode(func() {
		fmt.Println(model.Forward(input).ToText(torch.ToTextOptions{Precision: torch.Some(8)}))
	})
}
