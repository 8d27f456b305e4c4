package continuity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/language"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/ondemand"
)

// A FormatChange changes a space's format. A nil field is kept, and an empty one is cleared.
type FormatChange struct {
	Size, Layout, Font, Language, Narrator *string
	// Cast has characters by slug, name or alias, several to a text if commas part them.
	Cast *[]string
	// Seen, if set, is the [shelf.Revision] that the format must still have.
	Seen *string
}

// SetFormat checks a change and stores it.
func (s Studio) SetFormat(id string, change FormatChange) (space.Format, error) {
	return s.spaces.SetFormat(id, func(format *space.Format) error { return s.applyFormat(change, format) })
}

// applyFormat reports every mistake at once.
func (s Studio) applyFormat(change FormatChange, format *space.Format) error {
	if change.Seen != nil {
		if err := shelf.Unchanged("the format", *format, *change.Seen); err != nil {
			return err
		}
	}
	var mistakes []error
	for _, field := range []struct {
		typed, stored *string
		// read returns what is stored for a text.
		read func(string) (string, error)
	}{
		{change.Size, &format.Size, readSize},
		{change.Layout, &format.Layout, readLayout},
		{change.Language, &format.Language, language.Parse},
		{change.Narrator, &format.Narrator, nil},
		{change.Font, &format.Font, nil}, // a font may be on a teammate's machine only
	} {
		if field.typed == nil {
			continue
		}
		*field.stored = words.Line(*field.typed)
		if *field.stored == "" || field.read == nil {
			continue
		}
		value, err := field.read(*field.stored)
		*field.stored = value
		mistakes = append(mistakes, err)
	}
	if change.Cast == nil {
		return errors.Join(mistakes...)
	}
	format.Cast = nil
	for _, name := range words.List(strings.Join(*change.Cast, ",")) {
		member, err := s.library.Get(library.Character, name)
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("the cast takes characters that are in the library: %w", err))
		} else if !slices.Contains(format.Cast, member.Slug) {
			format.Cast = append(format.Cast, member.Slug)
		}
	}
	return errors.Join(mistakes...)
}

func readSize(typed string) (string, error) {
	_, err := pages.ParseSize(typed)
	return typed, err
}

func readLayout(typed string) (string, error) {
	_, err := pages.ParseLayout(typed)
	return typed, err
}

// takingCastList lets a tool's cast be a JSON list too. Its schema says text, which is half as long.
func takingCastList(tool agent.Tool) agent.Tool {
	plan := tool.Plan
	tool.Plan = func(ctx context.Context, call *agent.Call) (agent.Action, error) {
		var fields map[string]json.RawMessage
		var names []string
		if json.Unmarshal(call.Arguments, &fields) != nil || json.Unmarshal(fields["cast"], &names) != nil {
			return plan(ctx, call)
		}
		joined := *call
		fields["cast"] = json.RawMessage(encode(strings.Join(names, ",")))
		joined.Arguments = json.RawMessage(encode(fields))
		return plan(ctx, &joined)
	}
	return tool
}

// given reads a model's argument. Some models send every field, empty when they mean nothing by it, so "none" clears.
func given(text string) *string {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return nil
	case "none":
		return new("")
	}
	return &text
}

func givenCast(names string) *[]string {
	if text := given(names); text != nil {
		return &[]string{*text}
	}
	return nil
}

// FormatTool returns set_space_format, which is loaded on demand.
func (s Studio) FormatTool() agent.Tool {
	const description = "size: WxH. layout: pages, grid, strip. cast: a,b. narrator: a voice's id. none clears."
	return ondemand.Mark(takingCastList(agent.NewTool("set_space_format", description, s.setFormat)))
}

func (s Studio) setFormat(ctx context.Context, _ *agent.Call, args struct {
	SpaceID  string `json:"space_id"`
	Size     string `json:"size,omitempty"`
	Layout   string `json:"layout,omitempty"`
	Font     string `json:"font,omitempty"`
	Language string `json:"language,omitempty"`
	Narrator string `json:"narrator,omitempty"`
	Cast     string `json:"cast,omitempty"`
}) (agent.Result, error) {
	change := FormatChange{
		Size: given(args.Size), Layout: given(args.Layout), Font: given(args.Font),
		Language: given(args.Language), Narrator: given(args.Narrator), Cast: givenCast(args.Cast),
	}
	if err := errors.Join(s.applyFormat(change, new(space.Format)), s.checkVoice(ctx, change.Narrator)); err != nil {
		return agent.Result{}, err
	}
	format, err := s.SetFormat(args.SpaceID, change)
	if err == nil {
		err = s.rememberVoice(ctx, change.Narrator)
	}
	return reply(format, err, "Set the format of "+args.SpaceID)
}
