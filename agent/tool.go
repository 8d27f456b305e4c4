package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// A Tool is something a model can call. [NewTool] and [NewPlannedTool] make one
// from a typed function.
//
// A call has two phases, so that a person can see it before it happens:
// Plan describes it, and the [Action] that Plan returns carries it out. An
// error from either is a mistake for the model to mend, so it should say how;
// it becomes the tool's result, and the run goes on.
type Tool struct {
	llm.Tool
	Traits Traits
	// Concurrent lets calls run at the same time as the calls beside them that
	// are also concurrent. All other calls run one at a time, in order.
	Concurrent bool
	// Plan must change nothing. It is called again after an approval, perhaps
	// by another process; if the action is then different, the user is asked again.
	Plan func(ctx context.Context, call *Call) (Action, error)

	// resumable marks a tool whose suspended action is run again, to go on.
	resumable bool
}

// An Effect names the kind of thing an action does, for a [Gate] to judge.
// The empty Effect is harmless.
type Effect string

// An Action is a planned call.
type Action struct {
	Effect Effect
	// Summary says in a line what will happen.
	Summary string
	// Diff or Command shows the action in full.
	Diff    string
	Command string
	// Paths are the files that it reads or writes.
	Paths []string
	// Host is the machine that it contacts, which Summary should name too.
	Host string
	// Do carries the action out. It must return soon after ctx ends.
	Do func(ctx context.Context) (Result, error)
	// Instead, if set, runs in place of an action that needs consent when no
	// one can be asked. The model gets its result along with the refusal.
	Instead func(ctx context.Context) (Result, error)
}

// A Result is what a call gives back.
type Result struct {
	// Content and Images are for the model. Content is also what events carry.
	Content string
	// ForModel, if set, is what the model reads in place of Content: the same
	// facts, worded for it. An interceptor that changes Content replaces both.
	ForModel string
	Images   []llm.Image
	IsError  bool
	// Summary is one line for people.
	Summary string
	// Diff is a change that is known only after the call ran, such as a command's.
	// It is shown in place of the action's, also when the result is an error.
	Diff string
	// ImagePaths are images that the call made, for front ends to show.
	ImagePaths []string
	// Artifacts are saved files, to be listed when the run finishes.
	Artifacts []string
	// Final ends the turn once the step's calls are done. Answer, if set, is
	// then the turn's last reply.
	Final  bool
	Answer string
}

// wording returns what the model reads.
func (r Result) wording() string { return cmp.Or(r.ForModel, r.Content) }

// JSON returns a result whose content is value, encoded.
func JSON[T any](value T, summary string) (Result, error) {
	content, err := encode(value)
	return Result{Content: content, Summary: summary}, err
}

// NewTool makes a harmless tool from a function. The schema comes from Args, a
// struct: a field is optional if its json tag has omitempty or omitzero, a
// jsonschema tag describes it, and an enum tag lists its values, with commas.
// The function only sees arguments that fit the schema.
func NewTool[Args any](name, description string, do func(ctx context.Context, call *Call, args Args) (Result, error)) Tool {
	return NewPlannedTool(name, description, func(_ context.Context, call *Call, args Args) (Action, error) {
		return Action{Do: func(ctx context.Context) (Result, error) { return do(ctx, call, args) }}, nil
	})
}

// NewPlannedTool is [NewTool] for a tool whose calls may need consent.
// It panics if Args has no JSON schema.
func NewPlannedTool[Args any](name, description string, plan func(ctx context.Context, call *Call, args Args) (Action, error)) Tool {
	schema := schemaFor(reflect.TypeFor[Args]())
	return Tool{
		Tool: llm.Tool{Name: name, Description: description, Schema: schema.text},
		Plan: func(ctx context.Context, call *Call) (Action, error) {
			var args Args
			if err := schema.decode(call.Arguments, &args); err != nil {
				return Action{}, err
			}
			return plan(ctx, call, args)
		},
	}
}

// Call plans the tool with the arguments and carries it out with no gate and
// no model, as a test of the tool would.
func (t Tool) Call(ctx context.Context, arguments string) (Result, error) {
	action, err := t.Plan(ctx, &Call{ToolCall: llm.ToolCall{Name: t.Name, Arguments: json.RawMessage(arguments)}, Traits: t.Traits})
	if err != nil {
		return Result{}, err
	}
	if action.Do == nil {
		return Result{}, errNoDo(t.Name)
	}
	return action.Do(ctx)
}

func errNoDo(tool string) error {
	return fmt.Errorf("%s planned an action with no Do, so nothing ran; this is a fault in the tool, so tell the user", tool)
}

// A Call is one use of a tool, and the tool's line to the run. A Call made by
// hand has no run: it drops events, and has no budget.
type Call struct {
	llm.ToolCall
	// Traits are those of the tool that is called.
	Traits Traits
	// Verdict is the gate's ruling. It is set between Plan and Do, and its
	// Ruling is still [Ask] when a person approved.
	Verdict Verdict
	// Grants are what the user has answered "always" to in this conversation.
	Grants []string

	turn *turn
}

// Emit sends an event into the run, and stores it with the conversation.
func (c *Call) Emit(e rind.Event) error {
	if c.turn == nil {
		return nil
	}
	return c.turn.storeAndShow(e)
}

// Output shows text that the call has written so far. It is redacted, and neither stored nor sent to the model.
func (c *Call) Output(text string) {
	if c.turn != nil {
		c.turn.emit(rind.ToolOutput{ID: c.ID, Text: c.turn.Redact(text)}.Event())
	}
}
