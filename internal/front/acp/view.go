package acp

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/output"
	"github.com/rind/rind/internal/front/render/review"
)

// A view draws the agent's events as the protocol's updates.
type view struct {
	root   string
	traits func(tool string) agent.Traits
	send   func(sdk.SessionUpdate)
	// open holds the title of each call that has been shown and has no result yet.
	open map[sdk.ToolCallId]string
	// written holds the newest lines of each running command.
	written map[sdk.ToolCallId][]string
	// spoken is set while the editor's last entry is the agent's text, to which it would join more.
	spoken bool
	// apart is set when that text was not a piece of the reply in progress.
	apart bool
}

func (v *view) show(e rind.Event) {
	switch data := e.Data.(type) {
	case rind.ToolCall:
		v.start(e.Meta.Agent, data)
	case rind.ToolOutput:
		v.progress(data)
	case rind.ToolResult:
		v.finish(e.Meta.Agent, data)
	case rind.ApprovalRequest:
		call := v.question(e.Meta.Agent, data)
		v.send(sdk.SessionUpdate{ToolCallUpdate: &sdk.SessionToolCallUpdate{
			ToolCallId: call.ToolCallId, Title: call.Title, Status: call.Status, Content: call.Content,
		}})
	case rind.Notice:
		v.say(literal(data.Message))
	default:
		// A worker's words reach the editor as the result of its task. Streamed,
		// those of several would run into each other.
		if e.Meta.Agent == "" {
			v.showOwn(e)
		}
	}
}

func (v *view) showOwn(e rind.Event) {
	switch data := e.Data.(type) {
	case rind.TextDelta:
		if v.spoken && v.apart {
			data.Delta = "\n\n" + data.Delta
		}
		v.spoken, v.apart = true, false
		v.send(sdk.UpdateAgentMessageText(data.Delta))
	case rind.AssistantText:
		v.say(data.Content)
	case rind.ReasoningDelta:
		v.send(sdk.UpdateAgentThoughtText(data.Delta))
	case rind.Retry: // the protocol can't take text back
		v.say(literal(caption.Retry(data, time.Duration(data.WaitMS)*time.Millisecond)))
	case rind.Compaction:
		v.say(caption.Compaction(data))
	case rind.Todo:
		entries := []sdk.PlanEntry{}
		for _, item := range data.Items {
			status := sdk.PlanEntryStatus(item.Status)
			entries = append(entries, sdk.PlanEntry{Content: item.Content, Status: status, Priority: sdk.PlanEntryPriorityMedium})
		}
		v.send(sdk.UpdatePlan(entries...))
	default:
		v.showControl(e)
	}
}

// say shows a paragraph of its own.
func (v *view) say(text string) {
	if v.spoken {
		text = "\n\n" + text
	}
	v.spoken, v.apart = true, true
	v.send(sdk.UpdateAgentMessageText(text))
}

func titled(worker, title string) string {
	if worker != "" {
		return worker + ": " + title
	}
	return title
}

func (v *view) start(worker string, call rind.ToolCall) {
	id := sdk.ToolCallId(call.ID)
	if _, shown := v.open[id]; shown {
		return
	}
	v.open[id] = titled(worker, plaintext.Line(call.Name+" "+caption.Arguments(call, 100), 200))
	v.spoken = false

	options := []sdk.ToolCallStartOpt{sdk.WithStartKind(v.kind(call.Name)), sdk.WithStartStatus(sdk.ToolCallStatusInProgress)}
	var args struct{ Path string }
	if json.Unmarshal(call.Arguments, &args) == nil && args.Path != "" {
		options = append(options, sdk.WithStartLocations([]sdk.ToolCallLocation{{Path: absolute(v.root, args.Path)}}))
	}
	if len(call.Arguments) > 0 {
		options = append(options, sdk.WithStartRawInput(call.Arguments))
	}
	v.send(sdk.StartToolCall(id, v.open[id], options...))
}

// progress shows the end of a running command's output. An update replaces the content, so it can't hold all of it.
func (v *view) progress(piece rind.ToolOutput) {
	const shown = 40
	id := sdk.ToolCallId(piece.ID)
	if v.written == nil {
		v.written = map[sdk.ToolCallId][]string{}
	}
	lines := slices.Concat(v.written[id], output.Lines(piece.Text))
	v.written[id] = lines[max(len(lines)-shown, 0):]
	content := []sdk.ToolCallContent{textContent(fenced(strings.Join(v.written[id], "\n")))}
	v.send(sdk.UpdateToolCall(id, sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress), sdk.WithUpdateContent(content)))
}

// question describes the call that a request is about, in full.
func (v *view) question(worker string, request rind.ApprovalRequest) sdk.ToolCallUpdate {
	call := rind.ToolCall{ID: cmp.Or(request.CallID, request.ID), Name: request.Tool}
	v.start(worker, call)
	title := plaintext.Line(cmp.Or(request.Summary, request.Tool), 300)
	if request.Dangerous {
		title = "Dangerous: " + title
	}
	content := changes(v.root, request.Diff)
	if request.Command != "" {
		content = append(content, textContent(fenced(plaintext.Reveal(request.Command))))
	}
	if request.Reason != "" {
		content = append(content, textContent(literal("Why: "+plaintext.Reveal(request.Reason))))
	}
	return sdk.ToolCallUpdate{
		ToolCallId: sdk.ToolCallId(call.ID),
		Title:      sdk.PatchSet(titled(worker, title)),
		Kind:       sdk.PatchSet(v.kind(request.Tool)),
		Status:     sdk.PatchSet(sdk.ToolCallStatusPending),
		Content:    sdk.PatchSet(content),
	}
}

func (v *view) finish(worker string, result rind.ToolResult) {
	v.start(worker, rind.ToolCall{ID: result.ID, Name: result.Name})
	id := sdk.ToolCallId(result.ID)
	title := v.open[id]
	delete(v.open, id)
	delete(v.written, id)
	status, content := sdk.ToolCallStatusCompleted, changes(v.root, result.Diff)
	if result.IsError {
		status = sdk.ToolCallStatusFailed
	}
	// An edit's diff says all. A command has output too.
	if result.IsError || !review.IsEdit(unidiff.Sections(result.Diff)) {
		content = append(content, textContent(fenced(plaintext.Clean(result.Content))))
	}
	for _, image := range result.Images {
		content = append(content, sdk.ToolContent(sdk.ResourceLinkBlock(filepath.Base(image), fileURI(absolute(v.root, image)))))
	}
	v.send(sdk.UpdateToolCall(id, sdk.WithUpdateTitle(title), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content)))
}

func (v *view) kind(tool string) sdk.ToolKind {
	return cmp.Or(sdk.ToolKind(v.traits(tool).Kind), sdk.ToolKindOther)
}

func absolute(root, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(root, name)
}

func textContent(text string) sdk.ToolCallContent { return sdk.ToolContent(sdk.TextBlock(text)) }

// literal keeps the layout of text that isn't Markdown.
func literal(text string) string {
	text = plaintext.Clean(text)
	if strings.ContainsAny(text, "\n<[*") {
		return fenced(text)
	}
	return text
}

// fenced keeps an editor from reading text as Markdown.
func fenced(text string) string { return fencedAs("", text) }

func fencedAs(language, text string) string {
	fence := strings.Repeat("`", max(longestTicks(text)+1, 3))
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

func longestTicks(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
