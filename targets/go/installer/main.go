// Command install puts the shim and a libtorch for the CPU into the user's cache, where programs
// that use this module find them.
//
// With -from, it takes the archive from a mirror, a folder or a file, in place of the release's own
// address. The archive must have the checksum that this module holds.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// An archive holds one folder, whose name is its own without the ending.
const ending = ".tar.gz"

type archive struct {
	name, checksum string
	folder         string // below the user's cache
}

var system = strings.NewReplacer("darwin", "osx", "windows", "win", "amd64", "x64").
	Replace(runtime.GOOS + "-" + runtime.GOARCH)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// put works beside the destination, which it makes in one step at the end.
func put(ctx context.Context, wanted archive, from, destination string) error {
	parent, partial := filepath.Dir(destination), filepath.Base(destination)+".partial-"
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	work, err := os.MkdirTemp(parent, partial)
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	file := filepath.Join(work, wanted.name)
	if err := fetch(ctx, wanted, from, file); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Unpacking")
	if err := unpack(ctx, file, work); err != nil {
		return fmt.Errorf("cannot unpack %s: %w", wanted.name, err)
	}
	if err := os.Rename(strings.TrimSuffix(file, ending), destination); err != nil {
		return err
	}
	// A run that was killed could not remove its own.
	others, _ := os.ReadDir(parent)
	for _, other := range others {
		if strings.HasPrefix(other.Name(), partial) {
			os.RemoveAll(filepath.Join(parent, other.Name()))
		}
	}
	return nil
}

func install(from string) error {
	wanted, ok := archives[system]
	if !ok {
		return fmt.Errorf("this release has no archive for %s. The README has other ways to get the shim", system)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	destination := filepath.Join(cache, wanted.folder)
	if exists(destination) {
		fmt.Println("Already installed in", destination)
		return nil
	}
	if from == "" {
		return fmt.Errorf("this release has no address for %s. Say where it is with -from", wanted.name)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// If another run finishes first, this one fails, and all is well.
	if err := put(ctx, wanted, from, destination); err != nil && !exists(destination) {
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		return err
	}
	fmt.Println("Installed in", destination)
	return nil
}

func main() {
	from := flag.String("from", address, "the `URL or path` of the archive, or of its folder")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := install(*from); err != nil {
		fmt.Fprintf(os.Stderr, "error: %v\nNothing was installed.\n", err)
		os.Exit(1)
	}
}
