// Chats with a Llama-style model, such as SmolLM2. FOLDER is the model as its publisher offers it.
// With no PROMPT, each line of the standard input is a message.
//
//	go run ./chat [flags] FOLDER "Why is the sky blue?"
package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"atenbind/torch"
	"examples/bpe"
)

var (
	count       = flag.Int("tokens", 400, "how many tokens a reply has, at most")
	window      = flag.Int("window", 2048, "how many tokens the cache holds, at most")
	temperature = flag.Float64("temperature", 0.3, "0 always takes the likeliest token")
	seed        = flag.Int("seed", 0, "the seed of the draws")
	system      = flag.String("system", "You are a helpful assistant.", "what the model is told first")
	precision   = flag.String("precision", "", "bfloat16 or int8, for smaller and faster weights")
	waits       = flag.Bool("wait", false, "optimise the model before the first token, and not while it replies")
	loraPath    = flag.String("lora", "", "a file of LoRA adapters, which is read, or with -teach written")
	teachPath   = flag.String("teach", "", "a text that new adapters learn first; it may have the model's marks for turns")
	teachSteps  = flag.Int("steps", 30, "how many steps the adapters learn for")
	tracePath   = flag.String("trace", "", "a file for the tokens and each step's logits and seconds, which torch.load opens")
)

type chat struct {
	session
	words  *bpe.Tokenizer
	unseen []int // by the model
	trace  struct {
		tokens, ends []int
		logits       []*torch.Tensor
		seconds      []float64
	}
}

func choose(logits *torch.Tensor) int {
	if *temperature <= 0 {
		return logits.Argmax().ItemInt()
	}
	return logits.DivScalar(*temperature).Softmax(0).Multinomial(1).ItemInt()
}

func (c *chat) ends(token int) bool {
	list, _ := c.End.([]any)
	return c.End == any(float64(token)) || slices.Contains(list, any(float64(token)))
}

func (c *chat) add(tokens ...int) {
	c.unseen = append(c.unseen, tokens...)
	if *tracePath != "" {
		c.trace.tokens = append(c.trace.tokens, tokens...)
	}
}

// A model with ChatML's marks gets its turns in that form. Any other continues the text.
func (c *chat) hasTurns() bool {
	_, ok := c.words.IDs["<|im_start|>"]
	return ok
}

func (c *chat) addTurn(role, text string) {
	c.add(slices.Concat(c.words.Encode("<|im_start|>"), c.words.EncodePlain(role+"\n"+text), c.words.Encode("<|im_end|>\n"))...)
}

// reply prints each token as it is chosen. Each step frees what it made.
func (c *chat) reply(message string) {
	if c.hasTurns() {
		c.addTurn("user", message)
		c.add(c.words.Encode("<|im_start|>assistant\n")...)
		defer func() { c.add(c.words.Encode("<|im_end|>\n")...) }()
	} else {
		c.add(c.words.EncodePlain(message)...)
	}
	defer fmt.Println()
	for made := 0; made < *count && len(c.unseen) > 0; made++ {
		var token int
		torch.WithScope(func(scope torch.Scope) {
			start := time.Now()
			// A model may have more rows than its tokenizer has tokens.
			logits := c.feed(c.unseen).Narrow(0, 0, len(c.words.Texts))
			token, c.unseen = choose(logits), nil
			if *tracePath != "" {
				scope.Keep(logits)
				c.trace.logits, c.trace.ends = append(c.trace.logits, logits), append(c.trace.ends, len(c.trace.tokens))
				c.trace.seconds = append(c.trace.seconds, time.Since(start).Seconds())
			}
		})
		if c.ends(token) {
			return
		}
		c.add(token)
		fmt.Print(c.words.Texts[token])
		if made == 1 {
			go c.prepare(*precision)
		}
	}
}

func run(folder string, prompts []string) (err error) {
	c := &chat{}
	if c.words, err = bpe.Load(folder); err != nil {
		return err
	}
	if c.model, err = loadModel(folder); err != nil {
		return err
	}
	if err := torch.ManualSeed(*seed); err != nil {
		return err
	}
	if *loraPath != "" || *teachPath != "" {
		if err := c.adapt(*loraPath, *teachPath); err != nil {
			return err
		}
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	err = torch.Try(func() {
		c.window = min(*window, c.Positions)
		c.cache = c.newCache(c.window)
		if *waits {
			c.prepare(*precision)
		}
		if c.hasTurns() {
			c.addTurn("system", *system)
		}
		for _, prompt := range prompts {
			c.reply(prompt)
		}
		for len(prompts) == 0 && lines.Scan() {
			c.reply(lines.Text())
		}
	})
	if err = cmp.Or(err, lines.Err()); err != nil || *tracePath == "" {
		return err
	}
	t := c.trace
	return torch.SaveCheckpoint(*tracePath, map[string]any{"tokens": t.tokens, "ends": t.ends, "logits": t.logits, "seconds": t.seconds})
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() < 1 || flag.NArg() > 2 || *window < 1 || !slices.Contains([]string{"", "bfloat16", "int8"}, *precision) {
		log.Print("usage: chat [flags] FOLDER [PROMPT]")
		flag.PrintDefaults()
		log.Fatal()
	}
	if err := run(flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}
