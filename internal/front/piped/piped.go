// Package piped takes what a script sends to standard input, or notices it and leaves it there.
package piped

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/conversation/compose"
)

const (
	// MaxText is the longest piped text, in bytes of UTF-8.
	MaxText  = 4 << 20
	maxImage = 20 << 20
	// grace is how long a pipe's writer has to begin. Only a run that is
	// shorter than this, on a pipe that stays open and empty, is held up by it.
	grace = 500 * time.Millisecond
)

// Read returns all of the input as an attachment: a text or an image.
func Read(ctx context.Context, in io.Reader) (rind.Attachment, error) {
	var data []byte
	done := make(chan error, 1)
	// A read of stdin can't be interrupted, so a signal leaves it behind.
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(in, maxImage+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return rind.Attachment{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return rind.Attachment{}, fmt.Errorf("read stdin: %w", err)
		}
	}
	return rind.Attachment{Name: compose.Stdin, Data: data}, check(data)
}

func check(data []byte) error {
	_, _, isImage := picture.Sniff(data)
	if isImage && len(data) <= maxImage {
		return nil
	}
	text := disk.Decode(data)
	switch {
	case len(data) > maxImage || len(text) > MaxText:
		return fmt.Errorf("stdin is over the limit of %d MB of text or %d MB of image; send less, or save it in a file and name that",
			MaxText>>20, maxImage>>20)
	case len(bytes.TrimSpace(text)) == 0:
		return errors.New("stdin is empty; check the command that feeds it, or leave out --stdin")
	case bytes.IndexByte(text, 0) >= 0:
		return errors.New("stdin is neither text nor an image; send UTF-8, or UTF-16 with a byte order mark")
	}
	return nil
}

// Watch calls warn, once, if input is waiting now or by the time that lookAgain
// is called. It reads nothing, so the input stays for whatever reads it next.
func Watch(ctx context.Context, in io.Reader, warn func()) (lookAgain func()) {
	deadline := time.Now().Add(grace)
	if waiting(in, 0) {
		warn()
		return func() {}
	}
	return func() {
		if ctx.Err() == nil && waiting(in, max(0, time.Until(deadline))) {
			warn()
		}
	}
}

func waiting(in io.Reader, patience time.Duration) bool {
	file, ok := in.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return false
	case info.Mode().IsRegular():
		at, err := file.Seek(0, io.SeekCurrent)
		return err == nil && at < info.Size()
	case info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0:
		return false
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		hasData, ended := peek(file)
		if hasData || ended || !time.Now().Before(deadline) {
			return hasData
		}
	}
}
