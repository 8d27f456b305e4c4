package comfy

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/comfy/workflow"
)

// A verdict is the reply to a job. A server takes a job if any one of its outputs is sound.
type verdict struct {
	ID         string `json:"prompt_id"`
	Error      fault
	NodeErrors map[string]struct {
		Errors  []fault
		Outputs []string `json:"dependent_outputs"`
	} `json:"node_errors"`
}

type fault struct{ Message, Details string }

func (f fault) String() string {
	if f.Details == "" {
		return f.Message
	}
	return strings.TrimSuffix(f.Message, ".") + ": " + plaintext.Line(f.Details, 300) // it may list every model on the machine
}

// stops reports whether an output won't be made.
func (v verdict) stops(output string) bool {
	for _, node := range v.NodeErrors {
		if slices.Contains(node.Outputs, output) {
			return true
		}
	}
	return v.Error.Message != ""
}

func (v verdict) explain(g workflow.Graph) string {
	var faults []string
	for _, id := range slices.Sorted(maps.Keys(v.NodeErrors)) {
		for _, f := range v.NodeErrors[id].Errors {
			faults = append(faults, g.Describe(id)+": "+f.String())
		}
	}
	if len(faults) == 0 {
		return v.Error.String()
	}
	return strings.Join(faults, "; ")
}

// A history is how a job ended.
type history struct {
	Outputs map[string]json.RawMessage
	Status  struct {
		// Messages are pairs of a kind and its data.
		Messages [][2]json.RawMessage
	}
}

// explain says why there is no picture.
func (h *history) explain(g workflow.Graph, output string) (message, advice string) {
	for _, m := range h.Status.Messages {
		var data struct {
			Node    string `json:"node_id"`
			Kind    string `json:"exception_type"`
			Message string `json:"exception_message"`
		}
		_ = json.Unmarshal(m[1], &data) // the kind alone still says something
		switch string(m[0]) {
		case `"execution_error"`:
			return fmt.Sprintf("%s failed: %s: %s", g.Describe(data.Node), data.Kind, data.Message), "ComfyUI's log has more"
		case `"execution_interrupted"`:
			return "the job was interrupted in ComfyUI, at " + g.Describe(data.Node), "draw again"
		}
	}
	return g.Describe(output) + " gave no picture", "title a Save Image node rind:output"
}
