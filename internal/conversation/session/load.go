package session

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/llm"
)

// loadedImages is how many of a history's newest images are read back. It is
// more than a request ever holds.
const loadedImages = 40

// A Chain is a session with all that it was resumed from.
type Chain struct {
	// Entries leave out what was rewound.
	Entries []Entry
	// TurnIDs has every turn in the order that they began, rewound ones too.
	TurnIDs []string
	// Warnings name what couldn't be read.
	Warnings []string

	// last is the session that was asked for, and seq its last record.
	last Meta
	seq  int
	// size is that of its files just before they were read.
	size int64
}

// Load reads a session's chain. It takes what is sound, and changes no file.
func (s Store) Load(id string) (Chain, error) { return s.load(id, loadedImages) }

// LoadText is [Store.Load] without the bytes of images.
func (s Store) LoadText(id string) (Chain, error) { return s.load(id, 0) }

func (s Store) load(id string, images int) (Chain, error) {
	meta, err := s.Find(id)
	if err != nil {
		return Chain{}, err
	}
	chain := Chain{last: meta, size: s.size(meta.ID)}
	var parts [][]record
	var upTo *int
	for seen := map[string]bool{}; !seen[meta.ID]; {
		seen[meta.ID] = true
		records, err := s.read(meta, &chain)
		if err != nil {
			return Chain{}, err
		}
		if upTo != nil {
			records = slices.DeleteFunc(records, func(r record) bool { return r.Seq > *upTo })
		} else if len(parts) == 0 && len(records) > 0 {
			chain.seq = records[len(records)-1].Seq
		}
		parts, upTo = append(parts, records), meta.ResumedSeq
		if meta.ResumedFrom == "" {
			break
		}
		parent, err := s.meta(meta.ResumedFrom)
		if err != nil {
			const lost = "Session %s, which %s continues, can't be read, so the conversation starts after it."
			chain.Warnings = append(chain.Warnings, fmt.Sprintf(lost, meta.ResumedFrom, meta.ID))
			break
		}
		meta = parent
	}
	slices.Reverse(parts)
	records := slices.Concat(parts...)
	for _, r := range records {
		if r.Turn != "" && (len(chain.TurnIDs) == 0 || chain.TurnIDs[len(chain.TurnIDs)-1] != r.Turn) {
			chain.TurnIDs = append(chain.TurnIDs, r.Turn)
		}
	}
	chain.Entries = s.entries(withoutRewound(records), images)
	return chain, nil
}

// withoutRewound carries out the rewinds. What the rewound turns cost stays.
func withoutRewound(records []record) []record {
	var kept []record
	for _, r := range records {
		start := -1
		if r.Rewind != "" {
			start = slices.IndexFunc(kept, func(earlier record) bool { return earlier.Turn == r.Rewind })
		}
		if start >= 0 {
			rewound := slices.Clone(kept[start:])
			kept = kept[:start]
			for _, old := range rewound {
				if old.Usage != nil {
					// Under a task of its own, it isn't taken for the size of the history.
					kept = append(kept, record{Entry: agent.Entry{Task: "rewound", Usage: old.Usage}})
				}
			}
		}
		kept = append(kept, r)
	}
	return kept
}

// size sums the files of a session that a conversation is read from.
func (s Store) size(id string) (total int64) {
	for _, name := range []string{messagesFile, journalFile} {
		if info, err := os.Stat(filepath.Join(s.Dir, id, name)); err == nil {
			total += info.Size()
		}
	}
	return total
}

// read returns one session's records in order.
func (s Store) read(meta Meta, chain *Chain) ([]record, error) {
	dir := filepath.Join(s.Dir, meta.ID)
	lines, brokenLines, err := disk.ReadLines[line](filepath.Join(dir, messagesFile))
	if err != nil {
		return nil, err
	}
	records, brokenRecords, err := disk.ReadLines[record](filepath.Join(dir, journalFile))
	if err != nil {
		return nil, err
	}
	if len(lines)+len(records)+len(brokenLines) == 0 {
		chain.Warnings = append(chain.Warnings, "Session "+meta.ID+" is empty.")
	}
	for i, broken := range [][]int{brokenLines, brokenRecords} {
		if len(broken) > 0 {
			chain.Warnings = append(chain.Warnings, fmt.Sprintf("Left out %d unreadable line(s) of %s in session %s, from line %d.",
				len(broken), []string{messagesFile, journalFile}[i], meta.ID, broken[0]))
		}
	}
	seq := 0
	for i := range lines {
		l := &lines[i]
		seq = cmp.Or(l.Seq, seq)
		switch {
		case l.Role == roleSystem && meta.Format == 0 && (i > 0 || meta.ResumedFrom != ""):
			// OpenMelon writes its system prompt again after /clear.
			records = append(records, record{Entry: agent.Entry{Reset: &agent.Reset{Clear: true}}})
		case l.Role != roleSystem:
			if meta.Format == 0 {
				s.followMove(&l.Message, meta.WorkspaceRoot)
			}
			if l.Turn == "" && fromUser(l) {
				l.Turn = fmt.Sprintf("%s%s%d", meta.ID, unnamedTurn, i)
			}
			records = append(records, record{Message: l, Marks: l.Marks, Seq: seq})
		}
	}
	for i := range records {
		records[i].dir = dir
	}
	sorting.Stable(records, func(a, b record) int { return cmp.Compare(a.Seq, b.Seq) })
	return records, nil
}

// unnamedTurn is in the id that a message gets when it was stored without one,
// by OpenMelon or by a rind that had no turn ids.
const unnamedTurn = "-line-"

// Unnamed reports whether a turn's id was made up on reading.
func Unnamed(turn string) bool { return strings.Contains(turn, unnamedTurn) }

// fromUser tells the user's own messages from the notes that rind sends in their role.
func fromUser(l *line) bool {
	return l.Role == llm.RoleUser && (l.Content != "" || strings.HasPrefix(l.Context, "The user attached "))
}

// followMove rewrites the absolute paths in one of OpenMelon's messages, whose
// results are JSON too, for a project that has moved.
func (s Store) followMove(m *llm.Message, oldRoot string) {
	if oldRoot == "" || oldRoot == s.Root || m.Role == llm.RoleUser {
		return
	}
	quote := func(root string) string {
		text, _ := json.Marshal(root + "/") // a string always encodes
		return strings.Trim(string(text), `"`)
	}
	from, to := quote(oldRoot), quote(s.Root)
	m.Content = strings.ReplaceAll(m.Content, from, to)
	for i, call := range m.ToolCalls {
		m.ToolCalls[i].Arguments = bytes.ReplaceAll(call.Arguments, []byte(from), []byte(to))
	}
}

func (s Store) entries(records []record, maxImages int) []Entry {
	entries := make([]Entry, len(records))
	images := map[string]int{}
	for i, r := range slices.Backward(records) {
		entries[i] = Entry{r.Entry, r.Marks}
		if r.Message == nil {
			continue
		}
		m := r.Message.Message
		for _, p := range r.Message.Images {
			var data []byte
			if images[r.Task] < maxImages {
				data = readPreview(r.dir, p.File)
			}
			m.Images = append(m.Images, llm.Image{MIME: p.MIME, Data: data, Source: p.Source})
		}
		images[r.Task] += len(m.Images)
		entries[i].Message, entries[i].Shown = &m, relocate(r.Message.Shown, s.absolute)
	}
	return entries
}

// readPreview follows no link out of the session. The agent makes a note of an
// image without bytes.
func readPreview(dir, name string) []byte {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	data, _ := root.ReadFile(name)
	return data
}
