package files

import (
	"context"
	"fmt"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (t *tools) planWrite(_ context.Context, _ *agent.Call, args writeArgs) (agent.Action, error) {
	if strings.HasSuffix(args.Path, "/") {
		return agent.Action{}, fmt.Errorf("%s names a folder; write a file in it, and the folder is made", args.Path)
	}
	return t.plan(args.Path, func(s source) (revision, error) { return t.rewrite(s, args.Content) })
}

func (t *tools) rewrite(s source, text string) (revision, error) {
	if err := s.checkRead(); err != nil {
		return revision{}, err
	}
	old := s.view
	if policy.HasPlaceholder(text) && t.policy.Redact(old) != old {
		old = "" // some of the placeholders stand for secrets, even if others are the file's own
	}
	if err := s.admit(text, old); err != nil {
		return revision{}, err
	}
	lines := plaintext.Count(plaintext.CountLines(text), "line")
	r := revision{raw: text, whole: true, verb: "Create", detail: fmt.Sprintf("Created %s with %s.", s.path.Rel, lines)}
	if !s.version.Exists {
		return r, nil
	}
	r.verb = "Rewrite"
	r.detail = fmt.Sprintf("Wrote %s to %s.", lines, s.path.Rel)
	r.warning = shrinkage(s.view, text)
	// A model that writes CRLF means it. One that writes LF was shown LF.
	if !strings.Contains(text, "\r\n") {
		r.raw = s.replace([]int{0}, len(s.view), strings.TrimPrefix(text, byteOrderMark))
	}
	return r, nil
}

// shrinkage describes a rewrite that looks like an abridged copy, or returns "".
func shrinkage(before, after string) string {
	was, now := plaintext.CountLines(before), plaintext.CountLines(after)
	if now < was {
		for line := range strings.Lines(after) {
			if elision(line) && !strings.Contains(before, strings.TrimSpace(line)) {
				return fmt.Sprintf("it shrinks from %d lines to %d, and %q seems to stand for the rest", was, now, strings.TrimSpace(line))
			}
		}
	}
	switch {
	case was >= 40 && now < was/2:
		return fmt.Sprintf("it shrinks from %d lines to %d", was, now)
	case len(before) >= 4096 && len(after) < len(before)/2:
		return fmt.Sprintf("it shrinks from %d bytes to %d", len(before), len(after))
	}
	return ""
}

func elision(line string) bool {
	line = strings.ToLower(strings.TrimSpace(line))
	if len(line) > 100 || strings.IndexAny(line, "/#<.…([{*-;") != 0 {
		return false
	}
	for _, phrase := range [...]string{"unchanged", "rest of", "existing code", "remaining code", "same as before", "omitted"} {
		if strings.Contains(line, phrase) {
			return true
		}
	}
	return false
}
