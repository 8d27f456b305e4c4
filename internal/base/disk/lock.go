package disk

import (
	"cmp"
	"context"
	"errors"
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
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	release, err := Hold(ctx, dir)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("lock %s: another rind has held it for %s; wait for it, or stop it", dir, lockWait)
	}
	if err != nil {
		return err
	}
	defer release()
	return change()
}

// Hold takes the same lock as [Lock], for long work. It waits as long as ctx lasts.
func Hold(ctx context.Context, dir string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, LockName))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, cmp.Or(ctx.Err(), failure("lock", dir, err))
	}
	return func() { _ = lock.Close() }, nil
}

// Held reports whether anyone holds the lock on a file, such as a folder's [LockName].
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
