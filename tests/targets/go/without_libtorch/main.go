// Crosses the ABI in both directions, with only what the test backend for Windows offers.
package main

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"atenbind/torch"
)

func main() {
	fmt.Println(torch.Must(torch.LibtorchVersion()))
	one := torch.Must(torch.Ones([]int{1}))
	var tasks sync.WaitGroup
	var agreed atomic.Int32
	for range 64 {
		tasks.Go(func() {
			if one.Add(one).Add(one).Item() == 3.0 {
				agreed.Add(1)
			}
		})
	}
	tasks.Wait()
	fmt.Println(agreed.Load(), "tasks agree on 3")
	stream := torch.Must(torch.CurrentStream(torch.CPU))
	if err := torch.WithStream(stream, func() { fmt.Println("the block ran") }); err != nil {
		panic(err)
	}
	var failure *torch.Error
	if _, err := torch.Neg(one); errors.As(err, &failure) {
		fmt.Println("caught:", failure.Message)
	}
}
