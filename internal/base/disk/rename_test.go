package disk

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestARenameOutwaitsAReader(t *testing.T) {
	for _, c := range []struct {
		cause, want error
		lasts, wait time.Duration
	}{
		{accessDenied, nil, time.Second, time.Second},
		{sharingViolation, nil, time.Second, time.Second},
		{sharingViolation, sharingViolation, time.Hour, 2 * time.Second},
		{fs.ErrNotExist, fs.ErrNotExist, time.Hour, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := outwaitReaders(func() error {
				if time.Since(start) >= c.lasts {
					return nil
				}
				return &os.LinkError{Op: "rename", Err: c.cause}
			})
			if waited := time.Since(start); !errors.Is(err, c.want) || waited < c.wait || waited > c.wait+50*time.Millisecond {
				t.Errorf("%v for %v: %v after %v", c.cause, c.lasts, err, waited)
			}
		})
	}
}
