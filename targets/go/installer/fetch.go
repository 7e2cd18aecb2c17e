package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const patience = time.Minute // with a server that sends nothing

// progress shows how much has been written, and stops the copy if its context ends.
type progress struct {
	ctx         context.Context
	watchdog    *time.Timer
	done, total int64
	shown       time.Time
}

func (p *progress) Write(data []byte) (int, error) {
	p.watchdog.Reset(patience)
	p.done += int64(len(data))
	if time.Since(p.shown) > time.Second/4 || p.done == p.total {
		p.shown = time.Now()
		if p.total > 0 {
			fmt.Fprintf(os.Stderr, "\r%3d%% of %d MB", 100*p.done/p.total, p.total/1e6)
		} else {
			fmt.Fprintf(os.Stderr, "\r%d MB", p.done/1e6)
		}
	}
	return len(data), context.Cause(p.ctx)
}

func isURL(source string) bool {
	return strings.HasPrefix(source, "http://") || strings.HasPrefix(source, "https://")
}

// locate gives the archive's own URL or path, where from may be its folder's.
func locate(from, name string) string {
	if isURL(from) && !strings.Contains(from, ending) {
		return strings.TrimSuffix(from, "/") + "/" + name
	}
	if found, err := os.Stat(from); err == nil && found.IsDir() {
		return filepath.Join(from, name)
	}
	return from
}

// open returns the content and its size, which is not positive if it is unknown.
func open(ctx context.Context, source string) (io.ReadCloser, int64, error) {
	if !isURL(source) {
		file, err := os.Open(source)
		return file, 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, 0, err
	}
	request.Header.Set("Accept-Encoding", "identity") // or the client might decompress it
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, 0, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, 0, errors.New(response.Status)
	}
	return response.Body, response.ContentLength, nil
}

// copyTo returns the SHA-256 checksum of what it copied.
func copyTo(ctx context.Context, source, path string) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(errors.New("the server stopped answering")) })
	defer watchdog.Stop()
	content, size, err := open(ctx, source)
	if err != nil {
		return "", err
	}
	defer content.Close()
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash, &progress{ctx: ctx, watchdog: watchdog, total: size}), content)
	fmt.Fprintln(os.Stderr)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
}

func fetch(ctx context.Context, wanted archive, from, path string) error {
	source := locate(from, wanted.name)
	fmt.Fprintln(os.Stderr, "Fetching", source)
	checksum, err := copyTo(ctx, source, path)
	if err != nil {
		return fmt.Errorf("cannot fetch %s: %w", source, err)
	}
	if checksum != wanted.checksum {
		return fmt.Errorf("%s has the checksum %s, and this release expects %s", source, checksum, wanted.checksum)
	}
	return nil
}
