package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
	"github.com/rind/rind/llm"
)

// One read returns at most this much.
const (
	maxReadLines = 2000
	maxReadBytes = 50 << 10
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

type readResult struct {
	Path         string `json:"path"`
	Content      string `json:"content"`
	Note         string `json:"note,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// whole is the lines that Content has in full.
	whole span
}

// A reading is what one read showed of one version of a file.
type reading struct {
	hash       string
	all, shown span
}

func (t *tools) planRead(_ context.Context, _ *agent.Call, args readArgs) (agent.Action, error) {
	if args.Offset < 0 || args.Limit < 0 {
		return agent.Action{}, errors.New("offset and limit can't be negative; the first line is 1")
	}
	path, err := find(t.policy.Find, args.Path)
	if err != nil {
		return agent.Action{}, err
	}
	return agent.Action{
		Effect: policy.Read, Summary: "Read " + path.Rel, Paths: []string{path.Abs},
		Do: func(ctx context.Context) (agent.Result, error) { return t.read(ctx, path, args, t.noteRead) },
	}, nil
}

// noteRead records that the model has some of a text file, and returns the instructions that are new with it.
func (t *tools) noteRead(path policy.Path, seen reading) (instructions string, err error) {
	t.changing.Lock()
	defer t.changing.Unlock()
	known := t.seen.get(path.Rel)
	if known.hash != seen.hash || !known.read {
		known = entry{hash: seen.hash, read: true, unread: spans{seen.all}}
	}
	known.unread = known.unread.without(seen.shown)
	return t.nested.For(path), t.seen.put(path.Rel, known)
}

// A recorder notes a read, and returns the instructions that are new with it.
type recorder func(policy.Path, reading) (string, error)

func (t *tools) read(ctx context.Context, path policy.Path, args readArgs, note recorder) (agent.Result, error) {
	if err := content.Unmoved(t.policy, path); err != nil {
		return agent.Result{}, err
	}
	data, err := content.Read(path.Abs)
	if errors.Is(err, fs.ErrNotExist) {
		t.seen.forget(path.Rel)
		return agent.Result{}, t.missing(path)
	}
	if err != nil {
		return agent.Result{}, fmt.Errorf("read %s: %w", path.Rel, err)
	}
	converted, about, err := convert(ctx, t.policy, path.Rel, data)
	if err != nil {
		return agent.Result{}, fmt.Errorf("read %s: %w", path.Rel, err)
	}
	doc := document{view: converted}
	if about == "" {
		doc, err = parse(data)
	}
	if err != nil {
		if _, _, isImage := picture.Sniff(data); isImage {
			return readImage(path, data)
		}
		return agent.Result{}, fmt.Errorf("read %s: %w (%d bytes)", path.Rel, err, len(data))
	}
	// The whole text is redacted, or a page could start inside a private key.
	result, summary, err := page(t.policy.Redact(doc.view), max(args.Offset, 1), args.Limit)
	if err != nil {
		return agent.Result{}, fmt.Errorf("read %s: %w", path.Rel, err)
	}
	if doc.legacy() {
		result.Content = strings.ToValidUTF8(result.Content, "\uFFFD")
		result.Note += " Not UTF-8: \uFFFD stands for bytes of another encoding, which edits must leave alone."
	}
	seen := reading{hash: digest(data), all: span{1, plaintext.CountLines(doc.view)}, shown: result.whole}
	if about != "" {
		result.Note += about
		seen.shown = span{} // none of the file's own lines
	}
	result.Instructions, err = note(path, seen)
	if err != nil {
		result.Note += fmt.Sprintf(" This read could not be recorded (%v), so changes to the file may be refused.", disk.Cause(err))
	}
	result.Path = path.Rel
	result.Note = strings.TrimSpace(result.Note)
	answer, err := agent.JSON(result, summary)
	answer.ForModel = result.plain(max(args.Offset, 1))
	return answer, err
}

func page(text string, first, limit int) (result readResult, summary string, err error) {
	total := plaintext.CountLines(text)
	if first > max(total, 1) {
		return result, "", fmt.Errorf("offset %d is past the end; it has %s", first, plaintext.Count(total, "line"))
	}
	if limit == 0 {
		limit = maxReadLines
	}
	part := plaintext.FirstLines(text[len(plaintext.FirstLines(text, first-1)):], min(limit, maxReadLines))
	cut := false
	if len(part) > maxReadBytes {
		if end := strings.LastIndexByte(part[:maxReadBytes], '\n'); end >= 0 {
			part = part[:end+1]
		} else {
			result.Note = fmt.Sprintf("Line %d has %d bytes and is cut short; search_files shows the part around a match. ",
				first, len(plaintext.FirstLines(part, 1)))
			cut = part[maxReadBytes] != '\n'
			part = plaintext.Head(part, maxReadBytes)
		}
	}
	result.Content = part
	last := first + plaintext.CountLines(part) - 1
	result.whole = span{first, last}
	if cut {
		result.whole.Last--
	}
	if first == 1 && last == total {
		return result, plaintext.Count(total, "line"), nil
	}
	result.Note += fmt.Sprintf("Lines %d-%d of %d.", first, last, total)
	if last < total {
		result.Note += fmt.Sprintf(" Use offset %d for more.", last+1)
	}
	return result, fmt.Sprintf("lines %d-%d of %d", first, last, total), nil
}

func readImage(path policy.Path, data []byte) (agent.Result, error) {
	image, err := picture.Preview(data, path.Rel)
	if err != nil {
		return agent.Result{}, err
	}
	result, err := agent.JSON(readResult{Path: path.Rel, Note: "The image is attached."}, "an image")
	result.ForModel = "The image " + path.Rel + " is attached."
	result.Images = []llm.Image{image}
	return result, err
}
