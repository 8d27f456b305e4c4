package shots

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/shelf"
)

// DrawingDir holds a lock for each episode. The time of one of its folders changes when a drawing begins or ends.
func DrawingDir(home shelf.Home) string { return filepath.Join(home.Dir, "state", "drawing") }

func (e Episode) drawingDir() string { return filepath.Join(DrawingDir(e.home), e.Space, e.ID) }

// BeingDrawn reports whether any process is drawing the episode.
func (e Episode) BeingDrawn() bool { return disk.Held(filepath.Join(e.drawingDir(), disk.LockName)) }

// awaitTurn waits for any other drawing of the episode, which may be paying for the same pictures.
func (e Episode) awaitTurn(ctx context.Context, call *agent.Call) (done func(), err error) {
	if e.BeingDrawn() {
		call.Output("Waiting for another drawing of this episode\n")
	}
	release, err := disk.Hold(ctx, e.drawingDir())
	if err != nil {
		return nil, err
	}
	announce := func() { _ = os.Chtimes(e.drawingDir(), time.Time{}, time.Now()) } // at worst, a page shows it late
	announce()
	return func() {
		release()
		announce()
	}, nil
}
