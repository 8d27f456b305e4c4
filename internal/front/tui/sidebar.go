package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

// The sidebar's text is sidebarColumns wide, and shows in a window of sidebarFrom or more.
const (
	sidebarColumns = 30
	sidebarFrom    = 120
)

// A sidebar gathers the lines that describe the session.
type sidebar struct {
	*cells.Look
	lines []string
}

func drawSidebar(look *cells.Look, status control.Status) []string {
	s := sidebar{Look: look}
	provider, model, _ := strings.Cut(status.Model, ":")
	s.section("Model")
	s.fact("provider", provider)
	s.fact("model", model)
	s.fact("mode", status.Mode)

	usage := status.Usage
	prompt := usage.InputTokens + usage.CachedTokens + usage.CacheWriteTokens
	s.section("Usage")
	s.fact("tokens", caption.Tokens(prompt)+" in · "+caption.Tokens(usage.OutputTokens)+" out")
	s.fact("cache hits", fmt.Sprintf("%s · %d%%", caption.Tokens(usage.CachedTokens), 100*usage.CachedTokens/max(prompt, 1)))
	s.fact("cost", cost(status))
	s.context(status)

	s.section("Workspace")
	s.lines = append(s.lines, s.tail(tilde(status.Root), sidebarColumns))
	s.fact("indexed", plaintext.Count(status.IndexedFiles, "file"))
	s.fact("git", status.Git)
	s.fact("space", status.Space)
	s.fact("skill", status.Skill)

	if len(status.Jobs) > 0 {
		s.section("Jobs")
	}
	for _, job := range status.Jobs {
		line := s.Accent.Paint(fmt.Sprintf("%d ", job.ID)) + plaintext.Line(job.Command, sidebarColumns)
		s.lines = append(s.lines, s.Clip(line, sidebarColumns))
	}

	if len(status.Instructions) > 0 {
		s.section("Instructions")
	}
	for _, path := range status.Instructions {
		s.lines = append(s.lines, s.tail(tilde(path), sidebarColumns))
	}
	s.todo(status)
	return s.lines
}

func (s *sidebar) section(title string) {
	if len(s.lines) > 0 {
		s.lines = append(s.lines, "")
	}
	s.lines = append(s.lines, s.Bold.Paint(title))
}

func (s *sidebar) fact(name, value string) {
	if value != "" {
		s.lines = append(s.lines, s.Spread(s.Muted.Paint(name), s.tail(value, sidebarColumns-len(name)-1), sidebarColumns))
	}
}

// tail keeps the end of a name, which is the part that tells it from others.
func (s *sidebar) tail(text string, width int) string {
	text = plaintext.Line(text, 1000)
	if over := s.Width(text) - width; over > 0 {
		_, text = s.Split(text, over+2)
		text = "…" + text
	}
	return text
}

func (s *sidebar) context(status control.Status) {
	if status.ContextWindow <= 0 {
		s.fact("context", caption.Tokens(status.ContextUsed))
		return
	}
	s.fact("context", caption.Tokens(status.ContextUsed)+" of "+caption.Tokens(status.ContextWindow))
	filled := min((status.ContextUsed*sidebarColumns+status.ContextWindow-1)/status.ContextWindow, sidebarColumns)
	style := s.Accent
	if filled > sidebarColumns*3/4 {
		style = s.Warn
	}
	s.lines = append(s.lines, style.Paint(strings.Repeat("━", filled))+s.Faint.Paint(cells.Rule(sidebarColumns-filled)))
}

func (s *sidebar) todo(status control.Status) {
	if len(status.Todo) > 0 {
		s.section("Todo")
	}
	for _, item := range status.Todo {
		s.lines = append(s.lines, drawTask(s.Look, item.Status, caption.Box(item), item.Content, sidebarColumns)...)
	}
}

func drawTask(look *cells.Look, status, box, text string, width int) []string {
	var style highlight.Style
	mark := look.Muted
	switch status {
	case "completed":
		style, mark = look.Muted, look.Good
	case "in_progress":
		style, mark = look.Bold, look.Accent
	}
	return cells.Hang(mark.Paint(box+" "), "  ", look.Wrap(style.Paint(plaintext.Line(text, 400)), width-2))
}

func cost(status control.Status) string {
	if status.Usage.Cost == nil && status.Unpriced == 0 {
		return "–"
	}
	return caption.Cost(status.Usage.Cost, status.Unpriced)
}

func tilde(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok {
			return filepath.Join("~", rest)
		}
	}
	return path
}
