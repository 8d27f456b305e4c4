// Package agent is the tool loop as a plugin for the rind runtime.
package agent

import "github.com/rind/rind"

// A turn is one agent's work within one run.
type turn struct {
	run    *rind.Run
	budget *Budget
}

// tell emits an event whose fate doesn't matter to the loop.
func (t *turn) tell(e rind.Event) { _ = t.run.Emit(e) }

func (t *turn) bill(usage rind.Usage) { t.tell(usage.Event()) }
