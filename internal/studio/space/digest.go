package space

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/words"
)

// Digest returns the state of a space as Markdown, for a person to read or to summarise.
func (s Store) Digest(id string) (string, error) {
	p, err := s.Packet("", id, Selection{})
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s (%s, %s)\n", p.Space.Name, p.Space.ID, p.Space.Status)
	section := func(title, body string) {
		body = strings.TrimSpace(body)
		if body != "" {
			fmt.Fprintf(&out, "\n## %s\n%s\n", title, body)
		}
	}
	section("Canon", outline(p.Canon))
	section("Decisions", bullets(p.Decisions, func(d Decision) []string { return []string{d.Decision, d.Reason, d.ID} }))
	section("Assets", bullets(p.Assets, func(a Asset) []string { return []string{a.Description, a.Status, a.ID} }))
	section("Feedback", bullets(p.Feedback, func(f Feedback) []string { return []string{f.Signal, cmp.Or(f.Recommendation, f.Evidence)} }))
	section("Episodes", bullets(p.Episodes, func(e Episode) []string {
		return []string{cmp.Or(e.Title, e.Topic), e.Status, e.ID, fmt.Sprint("episode ", e.Number), e.Summary}
	}))
	section("Unconfirmed memory", bullets(p.MemoryItems, func(m MemoryItem) []string { return []string{m.Content, m.ID} }))
	section("Plan", outline(p.Plan))
	section("Last summary", p.Summary)
	if cut := p.Selection.Truncated; len(cut) > 0 {
		fmt.Fprintf(&out, "\nCut for length: %s.\n", strings.Join(cut, ", "))
	}
	return out.String(), nil
}

// bullets writes each record's first text, and the others in brackets.
func bullets[T any](records []T, texts func(T) []string) string {
	var out strings.Builder
	for _, record := range records {
		all := texts(record)
		line := all[0]
		if notes := slices.DeleteFunc(all[1:], func(note string) bool { return note == "" }); len(notes) > 0 {
			line += " (" + strings.Join(notes, "; ") + ")"
		}
		out.WriteString("- " + words.Line(line) + "\n")
	}
	return out.String()
}

// outline returns a document without placeholders or empty sections, its headings one level down.
func outline(markdown string) string {
	var out, heading string
	for line := range strings.Lines(withoutPlaceholders(markdown) + "\n") {
		switch level := headingLevel(line); {
		case level == 1:
			// Leave out the document's title.
		case level > 1:
			heading = "#" + strings.TrimLeft(line, " ")
		case strings.TrimSpace(line) != "":
			out, heading = out+heading+line, ""
		}
	}
	return out
}

// A Compaction is a summary of a space so far. It binds no one.
type Compaction struct {
	ID        string    `json:"id"`
	Summary   string    `json:"summary"`
	Scope     string    `json:"scope,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

func (c *Compaction) identity() (*string, *time.Time) { return &c.ID, &c.CreatedAt }

// Compactions returns a space's summaries, oldest first.
func (s Store) Compactions(id string) ([]Compaction, error) {
	all, err := readJournal[Compaction](s, id, compactionsFile)
	inTimeOrder(all)
	return all, err
}

// AddCompaction records a summary.
func (s Store) AddCompaction(id string, c Compaction) (Compaction, error) {
	c.Scope = cmp.Or(c.Scope, "space")
	err := checkText("summary", c.Summary, c.Scope)
	if err == nil {
		err = s.change(id, func(Space) error { return appendJournal(s, id, compactionsFile, "cmp", &c) })
	}
	return c, err
}
