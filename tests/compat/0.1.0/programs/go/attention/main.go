// Runs a causal attention block whose weights, and input, PyTorch saved as safetensors.
//
//	go run ./attention attention.safetensors
package main

import (
	"fmt"
	"log"
	"os"

	"atenbind/torch"
)

const heads = 4

func block(x *torch.Tensor, w map[string]*torch.Tensor) *torch.Tensor {
	batch, time, width := x.Size(0), x.Size(1), x.Size(2)
	normed := x.LayerNorm([]int{width}, torch.LayerNormOptions{Weight: w["norm.weight"], Bias: w["norm.bias"]})
	qkv := normed.Linear(w["qkv.weight"], torch.LinearOptions{Bias: w["qkv.bias"]}).
		View([]int{batch, time, 3, heads, width / heads}).Permute([]int{2, 0, 3, 1, 4})
	mixed := qkv.At(0).ScaledDotProductAttention(qkv.At(1), qkv.At(2),
		torch.ScaledDotProductAttentionOptions{IsCausal: torch.Some(true)})
	return x.Add(mixed.Transpose(1, 2).ReshapeAs(x).Linear(w["out.weight"], torch.LinearOptions{Bias: w["out.bias"]}))
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: attention WEIGHTS")
	}
	weights, err := torch.LoadSafetensors(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	torch.InferenceMode(func() {
		fmt.Println(block(weights["input"], weights).ToText(torch.ToTextOptions{Precision: torch.Some(8)}))
	})
}
