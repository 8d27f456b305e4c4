// Package thread follows a conversation that is rewound, or left for another.
package thread

import (
	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// A Move is a run's request to draw a conversation afresh. A front end carries
// it out when the run has ended, since a replay before that may lack its last word.
type Move struct {
	// Thread is the conversation to draw, and to send input to.
	Thread string
	// Rewound is set when the conversation went back to before Message, which returns to the input.
	Rewound bool
	Message string
	// Later holds the notices and errors that followed, to show under the new drawing.
	Later []rind.Event
}

// Watch returns the move that is due after an event of a run on the current
// thread. It takes the move that was due before, and either may be nil.
func Watch(due *Move, current string, e rind.Event) *Move {
	switch e.Type {
	case control.TypeRewound:
		if rewound, err := rind.Decode[control.Rewound](e); err == nil {
			return &Move{Thread: current, Rewound: true, Message: rewound.Message}
		}
	case control.TypeSwitch:
		if next, err := rind.Decode[control.Switch](e); err == nil {
			return &Move{Thread: next.Thread}
		}
	case rind.TypeNotice, rind.TypeError:
		if due != nil {
			due.Later = append(due.Later, e)
		}
	}
	return due
}
