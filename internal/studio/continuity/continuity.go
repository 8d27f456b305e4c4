// Package continuity gives a model the library and spaces: as tools, and as
// context that is attached to a message which names them.
//
// What a person has confirmed (canon, decisions, a space's activation, an
// asset's canonical status, a character's traits and picture) changes only
// through an action with the effect [policy.Canon].
package continuity

import (
	"context"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

// A Studio is one project's library and spaces. It is safe for concurrent use.
type Studio struct {
	// PacketBytes is the budget of a context packet. Zero is [space.DefaultBudget].
	PacketBytes int
	// Sessions is the folder of the sessions, whose drawings may be saved without consent even if it is outside the project.
	Sessions string
	// InUse is the choice of the conversation that the tools serve. It may be nil.
	InUse Choice
	// Voices checks the voices that tools set. It may be nil.
	Voices Voices

	projectID string
	library   library.Store
	spaces    space.Store
}

// A Choice is the space that a conversation works in.
type Choice interface {
	// ID is empty when there is none.
	ID() string
	Use(id string) error
}

// New returns the studio of the project at root, whose own folder is dir. It does no I/O.
func New(root, dir, projectID string) Studio {
	return Studio{projectID: projectID, library: library.Open(root, dir), spaces: space.Open(root, dir)}
}

// HasContent reports whether there is any item or space. It opens at most four folders.
func (s Studio) HasContent() bool {
	return slices.ContainsFunc([]string{
		s.spaces.Folder(""), s.library.Folder(library.Character), s.library.Folder(library.Reference), s.library.Folder(library.Material),
	}, shelf.Occupied)
}

// Tools returns every tool but [Studio.CreateSpace] and [Studio.FormatTool], in a fixed order.
func (s Studio) Tools() []agent.Tool {
	return slices.Concat(s.lookupTools(), s.canonTools(), s.recordTools(), s.assetTools(), s.castTools())
}

// lookup makes a tool that only reads.
func lookup[Args any](kind agent.Kind, name, description string, do func(Args) (agent.Result, error)) agent.Tool {
	tool := harmless(name, description, do)
	tool.Concurrent = true
	return tool.With(agent.Traits{Writes: agent.WritesNothing, Kind: kind, Tags: []string{policy.ForDrawing}})
}

// harmless makes a tool that needs no consent. It keeps the zero traits, since it may write in the studio.
func harmless[Args any](name, description string, do func(Args) (agent.Result, error)) agent.Tool {
	return agent.NewTool(name, description, func(_ context.Context, _ *agent.Call, args Args) (agent.Result, error) { return do(args) })
}

// reply is a tool's result for what a store returned.
func reply[T any](value T, err error, summary string) (agent.Result, error) {
	if err != nil {
		return agent.Result{}, err
	}
	return agent.JSON(value, summary)
}

func planned[Args any](name, description string, plan func(Args) (agent.Action, error)) agent.Tool {
	return agent.NewPlannedTool(name, description, func(_ context.Context, _ *agent.Call, args Args) (agent.Action, error) {
		return plan(args)
	})
}
