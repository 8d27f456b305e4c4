package files

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
)

type editArgs struct {
	Path       string `json:"path"`
	OldText    string `json:"old_text"`
	NewText    string `json:"new_text"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
}

func (t *tools) planEdit(_ context.Context, _ *agent.Call, args editArgs) (agent.Action, error) {
	return t.plan(args.Path, func(s source) (revision, error) { return t.edit(s, args) })
}

func (t *tools) edit(s source, args editArgs) (revision, error) {
	old, text := toLF(args.OldText), toLF(args.NewText)
	if rest, marked := strings.CutPrefix(old, byteOrderMark); marked && s.bom && strings.HasPrefix(s.view, rest) {
		old, text = rest, strings.TrimPrefix(text, byteOrderMark)
	}
	switch {
	case old == "":
		return revision{}, fmt.Errorf("old_text is empty, so %s is unchanged; "+
			"quote the text to replace, or use write_file for a new file", s.path.Rel)
	case !s.version.Exists:
		return revision{}, t.missing(s.path)
	case old == text:
		return revision{}, fmt.Errorf("old_text and new_text are the same, line endings aside, so %s is unchanged", s.path.Rel)
	}
	if err := s.admit(text, old); err != nil {
		return revision{}, err
	}
	if book, ok := parseNotebook(s.path.Rel, s.view); ok {
		return t.editNotebook(s, book, old, text, args.ReplaceAll)
	}
	offsets := occurrences(s.view, old)
	switch {
	case len(offsets) == 0:
		return revision{}, t.noMatch(s, old)
	case len(offsets) > 1 && !args.ReplaceAll:
		return revision{}, fmt.Errorf("old_text occurs %d times in %s (%s), so it is unchanged; "+
			"quote more of the text around it, or set replace_all",
			len(offsets), s.path.Rel, lineList(s.view, offsets))
	case len(s.view)+len(offsets)*(len(text)-len(old)) > content.MaxFile:
		return revision{}, tooLarge(s.path)
	}
	if !args.ReplaceAll && overlaps(s.view, old, offsets[0]) {
		return revision{}, fmt.Errorf("old_text occurs 2 times or more in %s, overlapping at %s, so it is unchanged; "+
			"quote more of the text around it",
			s.path.Rel, lineList(s.view, offsets))
	}
	if s.legacy() {
		for _, at := range offsets {
			// In GBK and Shift JIS, a character's second byte can look like ASCII.
			if at > 0 && s.view[at-1] >= utf8.RuneSelf && old[0] >= '0' {
				return revision{}, fmt.Errorf("%s is unchanged: it is not UTF-8, and the match at %s may start inside a character; "+
					"start old_text elsewhere",
					s.path.Rel, lineList(s.view, []int{at}))
			}
		}
	}
	detail := fmt.Sprintf("Edited %s: %s, at %s.", s.path.Rel, plaintext.Count(len(offsets), "replacement"), lineList(s.view, offsets))
	return revision{raw: s.replace(offsets, len(old), text), verb: "Edit", detail: detail + mixedIndentNote(s.view, text)}, nil
}

func occurrences(text, part string) (offsets []int) {
	for at := 0; ; at += len(part) {
		next := strings.Index(text[at:], part)
		if next < 0 {
			return offsets
		}
		at += next
		offsets = append(offsets, at)
	}
}

func overlaps(text, part string, at int) bool { return strings.Contains(text[at+1:], part) }

func lineList(text string, offsets []int) string {
	const most = 8
	var lines []string
	for _, at := range offsets[:min(len(offsets), most)] {
		lines = append(lines, strconv.Itoa(1+strings.Count(text[:at], "\n")))
	}
	switch {
	case len(offsets) == 1:
		return "line " + lines[0]
	case len(offsets) > most:
		lines = append(lines, "…")
	}
	return "lines " + strings.Join(lines, ", ")
}

func (t *tools) noMatch(s source, old string) error {
	message := fmt.Sprintf("old_text is not in %s, so it is unchanged.", s.path.Rel)
	switch {
	case copiedNumbers(s.view, old):
		message += " It has read_file's line numbers, which are not the file's text; " +
			"leave each number and the tab after it out of old_text and new_text."
	case policy.HasPlaceholder(old):
		message += " It holds the placeholder for a secret, which is not the file's text; quote only what is before or after it."
	case strings.ContainsRune(old, utf8.RuneError) && s.legacy():
		message += " The file is not UTF-8 and \uFFFD is not its text; quote only what is before or after it."
	default:
		message += " " + nearest(strings.ToValidUTF8(t.policy.Redact(s.view), "\uFFFD"), old)
	}
	return errors.New(message)
}
