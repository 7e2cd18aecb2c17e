// Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
//
//	go run ./transformer model.pt2
package main

import (
	"fmt"
	"log"
	"os"

	"atenbind/torch"
	"atenbind/torch/nn"
	"atenbind/torch/optim"
)

const digits, longest, width = 10, 16, 32

type model struct{ embed, place, block, head *nn.Module }

func newModel() *nn.Module {
	options := nn.TransformerEncoderLayerOptions{DimFeedforward: torch.Some(64), BatchFirst: torch.Some(true)}
	return nn.ModuleOf(model{
		embed: nn.Embedding(digits, width),
		place: nn.Embedding(longest, width),
		block: nn.TransformerEncoderLayer(width, 4, options),
		head:  nn.Linear(width, digits),
	})
}

// Forward maps [batch, length] digits to [batch, length, digits] scores.
func (m model) Forward(rows *torch.Tensor) *torch.Tensor {
	length := rows.Size(1)
	x := m.embed.Forward(rows).Add(m.place.Forward(torch.ArangeOf(length)))
	return m.head.Forward(m.block.ForwardEncoder(x, nn.ModuleForwardEncoderOptions{Mask: nn.CausalMask(length)}))
}

func randomRows(batch, length int) *torch.Tensor {
	return torch.RandintOf(digits, batch, length)
}

func train(m *nn.Module) {
	adam := optim.Adam(m.Parameters(), optim.AdamOptions{Lr: torch.Some(0.01)})
	for range 150 {
		torch.WithScope(func(torch.Scope) {
			rows := randomRows(32, longest)
			largest, _ := rows.Cummax(1)
			adam.ZeroGrad()
			m.Forward(rows).Transpose(1, 2).CrossEntropyLoss(largest).Backward()
			adam.Step()
		})
	}
	m.Eval()
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: transformer MODEL.pt2")
	}
	if err := torch.ManualSeed(0); err != nil {
		log.Fatal(err)
	}
	m := newModel()
	train(m)

	// The batch size and the length differ between the examples, so both are dynamic.
	forward := func(inputs []*torch.Tensor) []*torch.Tensor { return []*torch.Tensor{m.Forward(inputs[0])} }
	exported := torch.Must(torch.ExportModel(forward, [][]*torch.Tensor{{randomRows(2, 5)}, {randomRows(3, 8)}}))
	if err := exported.Save(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	scores := m.Forward(torch.TensorOf([][]int{{3, 1, 4, 1}}))
	fmt.Println(torch.Must(torch.ToSlice[float32](scores)))
}
