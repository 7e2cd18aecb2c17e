// usage: extension LIBRARY. The package is a subset, generated with the settings.yaml here.
package main

import (
	"fmt"
	"log"
	"os"

	"example.org/acme/tensors"
)

func main() {
	x := tensors.Must(tensors.FromSlice([]float32{1, 2}))
	if _, err := tensors.MyopsScale(x); err.(*tensors.Error).Kind == tensors.KindNotImplemented {
		fmt.Println("not loaded yet")
	}
	if err := tensors.LoadLibrary(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(x.MyopsScale())
	fmt.Println(x.MyopsScale(tensors.MyopsScaleOptions{K: tensors.Some(3.0)}).Add(x.MyopsScale()))
}
