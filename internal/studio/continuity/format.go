package continuity

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/ondemand"
)

// A FormatChange changes a space's format. A nil field is kept, and an empty one is cleared.
type FormatChange struct {
	Size, Layout, Font, Language, Narrator *string
	// Cast has characters by slug, name or alias, several to a text if commas part them.
	Cast *[]string
}

// SetFormat checks a change and stores it.
func (s Studio) SetFormat(id string, change FormatChange) (space.Format, error) {
	return s.spaces.SetFormat(id, func(format *space.Format) error { return s.applyFormat(change, format) })
}

func (s Studio) applyFormat(change FormatChange, format *space.Format) error {
	for _, field := range []struct {
		typed, stored *string
		check         func(string) error
	}{
		{change.Size, &format.Size, checkSize},
		{change.Layout, &format.Layout, checkLayout},
		{change.Language, &format.Language, checkLanguage},
		{change.Narrator, &format.Narrator, nil},
		{change.Font, &format.Font, nil}, // a font may be on a teammate's machine only
	} {
		if field.typed == nil {
			continue
		}
		*field.stored = words.Line(*field.typed)
		if *field.stored == "" || field.check == nil {
			continue
		}
		if err := field.check(*field.stored); err != nil {
			return err
		}
	}
	if change.Cast == nil {
		return nil
	}
	format.Cast = nil
	for _, name := range words.List(strings.Join(*change.Cast, ",")) {
		member, err := s.library.Get(library.Character, name)
		if err != nil {
			return fmt.Errorf("the cast takes characters that are in the library: %w", err)
		}
		if !slices.Contains(format.Cast, member.Slug) {
			format.Cast = append(format.Cast, member.Slug)
		}
	}
	return nil
}

func checkSize(typed string) error {
	_, err := pages.ParseSize(typed)
	return err
}

func checkLayout(typed string) error {
	_, err := pages.ParseLayout(typed)
	return err
}

func checkLanguage(typed string) error {
	primary, _, _ := strings.Cut(typed, "-")
	onlyTagLetters := strings.Trim(strings.ToLower(typed), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	if len(primary) < 2 || len(primary) > 3 || !onlyTagLetters {
		return fmt.Errorf("the language %.40q is not a tag; give one such as en, ja or zh-CN", typed)
	}
	return nil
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
	return ondemand.Mark(takingCastList(harmless("set_space_format", description, s.setFormat)))
}

func (s Studio) setFormat(args struct {
	SpaceID  string `json:"space_id"`
	Size     string `json:"size,omitempty"`
	Layout   string `json:"layout,omitempty"`
	Font     string `json:"font,omitempty"`
	Language string `json:"language,omitempty"`
	Narrator string `json:"narrator,omitempty"`
	Cast     string `json:"cast,omitempty"`
}) (agent.Result, error) {
	format, err := s.SetFormat(args.SpaceID, FormatChange{
		Size: given(args.Size), Layout: given(args.Layout), Font: given(args.Font),
		Language: given(args.Language), Narrator: given(args.Narrator), Cast: givenCast(args.Cast),
	})
	return reply(format, err, "Set the format of "+args.SpaceID)
}
