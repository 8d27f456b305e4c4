package app

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/workspace/instructions"
	"github.com/rind/rind/llm"
)

const (
	// MaxMessage is the longest message, in bytes.
	MaxMessage     = 4 << 20
	maxAttachments = 16
	// maxAttachedText is the longest text that is sent by content.
	maxAttachedText = 256 << 10
)

// ErrLongMessage is the error for a message past [MaxMessage].
var ErrLongMessage = fmt.Errorf("the message is longer than %d MB; put it in a file and name that", MaxMessage>>20)

// compose makes a message of the user's input and all that rides along with it.
func (t *thread) compose(ctx context.Context, in rind.UserText) (llm.Message, error) {
	a, box := t.app, t.tools()
	message := llm.Message{Content: in.Content}
	switch {
	case len(in.Content) > MaxMessage:
		return message, ErrLongMessage
	case len(in.Attachments) > maxAttachments:
		return message, fmt.Errorf("a message takes at most %d attachments; name their folder instead", maxAttachments)
	}
	var parts []string
	for _, file := range in.Attachments {
		text, images, err := t.attach(ctx, file)
		if err != nil {
			return message, fmt.Errorf("attach %s: %w", cmp.Or(file.Path, file.Name), err)
		}
		parts, message.Images = append(parts, text), append(message.Images, images...)
	}
	t.mu.Lock()
	picked := t.skill
	t.skill = ""
	t.mu.Unlock()
	skillText, err := box.skills.Begin(ctx, picked, in.Content)
	if err != nil {
		return message, err
	}
	heard := time.Now()
	files, owed := t.fileMap(ctx, in.Content)
	parts = append(parts, files, t.undone())
	ride := a.studio.Attach(in.Content, t.read().Space, t.rode)
	for _, problem := range ride.Problems {
		a.warn(problem.Error())
	}
	t.rode = ride.Attached
	message.Context = a.policy.Redact(paragraphs(append(parts, ride.Text, skillText)...))
	return message, t.write(func(n *notes) {
		n.Turn, n.Space, n.Heard, n.OwedMap = rand.Text(), ride.Space, heard, owed
		for _, slug := range slices.Concat(ride.Characters, ride.References) {
			if !slices.Contains(n.Cast, slug) {
				n.Cast = append(n.Cast, slug)
			}
		}
	})
}

// fileMap returns the map for a first message. In a large tree that is new to
// rind that one is cut short, so the first whole map follows with a later message.
func (t *thread) fileMap(ctx context.Context, message string) (text, owed string) {
	first, limit := t.conversation.Tokens() == 0, t.tools().setup.project.Get(project.MaxContextFiles).Int()
	if owed = t.read().OwedMap; first {
		owed = plaintext.Head(message, 1000) + "\n"
	} else {
		message += "\n" + owed
	}
	if owed == "" || limit <= 0 {
		return "", ""
	}
	switch text, short := t.app.index.Map(ctx, message, limit); {
	case !short:
		return text, ""
	case first:
		return text, owed
	}
	return "", owed
}

// undone tells the model of every undo since the last message, whichever process made it.
func (t *thread) undone() string {
	if t.conversation.Tokens() == 0 {
		return ""
	}
	paths := t.undo.RestoredSince(t.read().Heard)
	if len(paths) == 0 {
		return ""
	}
	return "The user undid earlier changes to these files; read them again, and don't redo the changes unless asked: " + plaintext.Head(strings.Join(paths, ", "), 2000)
}

// attach returns what the model gets for a file: a preview, or its text.
func (t *thread) attach(ctx context.Context, file rind.Attachment) (string, []llm.Image, error) {
	name := file.Path
	if _, ext, isImage := picture.Sniff(file.Data); isImage {
		// Tools take references by path.
		name = filepath.Join(t.dir, "upload-"+strings.ToLower(rand.Text()[:8])+ext)
		if err := disk.Write(name, file.Data, 0o600); err != nil {
			return "", nil, err
		}
	} else if len(file.Data) > 0 || name == "" {
		text := disk.Decode(file.Data)
		if len(text) > maxAttachedText || bytes.IndexByte(text, 0) >= 0 {
			return "", nil, fmt.Errorf("it is neither an image nor a text of at most %d KB; put it in the project and name it", maxAttachedText>>10)
		}
		return fmt.Sprintf("The user attached %s:\n%s", cmp.Or(file.Name, "a text"), bytes.ToValidUTF8(text, []byte("?"))), nil, nil
	}
	path, err := t.app.policy.Resolve(name)
	if err != nil {
		return "", nil, err
	}
	t.app.policy.Attach(path.Abs)
	if info, err := os.Stat(path.Abs); err == nil && info.IsDir() {
		return "The user attached the folder " + path.Rel + ".", nil, nil
	}
	// Through the tool, so that the file counts as read.
	arguments, err := json.Marshal(map[string]string{"path": path.Abs})
	if err != nil {
		return "", nil, err
	}
	result, err := t.tools().readFile.Call(ctx, string(arguments))
	return "The user attached " + path.Rel + ":\n" + result.Content, result.Images, err
}

// remember returns what must outlive a compaction: the space, the cast and the task list.
func (t *thread) remember(context.Context) string {
	n := t.read()
	ride := t.app.studio.Attach(strings.Join(n.Cast, ", "), n.Space, nil)
	t.rode = ride.Attached
	t.forgetInstructions()
	t.mu.Lock()
	defer t.mu.Unlock()
	list := ""
	for _, item := range t.todo {
		list = cmp.Or(list, "The todo list:") + "\n- " + item.Status + ": " + item.Content
	}
	return t.app.policy.Redact(paragraphs(ride.Text, list))
}

// forgetInstructions lets subfolders' instructions join again, now that the history has lost them.
func (t *thread) forgetInstructions() {
	if err := instructions.NewNested(t.app.policy, t.dir).Forget(); err != nil {
		t.app.warn(err.Error())
	}
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
