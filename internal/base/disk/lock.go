package disk

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockName is the file in a folder that [Lock] holds.
const LockName = ".lock"

const lockWait = 30 * time.Second

// Lock runs change while holding a folder's lock against other processes and
// goroutines. It makes the folder if need be. The lock is not re-entrant.
func Lock(dir string, change func() error) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, LockName))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return fmt.Errorf("lock %s: another rind has held it for %s; wait for it, or stop it", dir, lockWait)
		}
		return failure("lock", dir, err)
	}
	defer lock.Close()
	return change()
}
