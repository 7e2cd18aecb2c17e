// Runs a quantized linear layer through its packed-parameter class.
//
// usage: registered IN OUT
package main

import (
	"log"
	"os"

	"atenbind/torch"
)

func main() {
	in := torch.Must(torch.LoadTensors(os.Args[1]))
	packed := in["weight"].QuantizedLinearPrepack(torch.QuantizedLinearPrepackOptions{B: in["bias"]})
	y := in["x"].QuantizedLinear(packed, 0.05, 64)
	weight, bias, err := torch.QuantizedLinearUnpack(packed)
	if err == nil {
		err = torch.SaveCheckpoint(os.Args[2], map[string]*torch.Tensor{"y": y, "weight": weight, "bias": bias})
	}
	if err != nil {
		log.Fatal(err)
	}
}
