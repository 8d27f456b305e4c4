package compose

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/llm"
)

// maxAttachedText is the longest text that is sent by content.
const maxAttachedText = 256 << 10

// Stdin is the name of the attachment that holds piped input.
const Stdin = "stdin"

// An attachment is what the model gets for a file.
type attachment struct {
	name   string
	text   string
	images []llm.Image
	// keep makes the changes that attaching implies, once the message is stored.
	keep func()
}

func (c Composer) attach(ctx context.Context, file rind.Attachment) (attachment, error) {
	var attached attachment
	var err error
	_, ext, isImage := picture.Sniff(file.Data)
	switch {
	case isImage:
		attached, err = c.attachUpload(file.Data, ext)
	case len(file.Data) > 0 || file.Path == "":
		file.Data, err = files.Readable(ctx, c.Policy, file.Name, file.Data)
		if err == nil {
			attached, err = attachText(file, cmp.Or(c.MaxText, maxAttachedText))
		}
	default:
		attached, err = c.attachPath(ctx, file.Path)
	}
	if err != nil {
		return attached, fmt.Errorf("attach %s: %w", cmp.Or(file.Path, file.Name), err)
	}
	attached.name = cmp.Or(file.Name, attached.name)
	return attached, nil
}

// CheckUpload says why a file's content would be refused as an attachment, if it would.
func CheckUpload(ctx context.Context, guard *policy.Policy, name string, data []byte) error {
	if len(data) == 0 {
		return errors.New("it is empty")
	}
	if _, _, isImage := picture.Sniff(data); isImage {
		_, err := picture.Preview(data, name)
		return err
	}
	text, err := files.Readable(ctx, guard, name, data)
	if err != nil {
		return err
	}
	_, err = attachText(rind.Attachment{Name: name, Data: text}, maxAttachedText)
	return err
}

// attachUpload gives a picture a path, since tools take references by path.
func (c Composer) attachUpload(data []byte, ext string) (attachment, error) {
	path, err := c.Policy.Resolve(filepath.Join(c.Conversation.Dir(), "upload-"+strings.ToLower(rand.Text()[:8])+ext))
	if err != nil {
		return attachment{}, err
	}
	preview, err := picture.Preview(data, path.Rel)
	if err != nil {
		return attachment{}, err
	}
	keep := func() {
		c.Policy.Attach(path.Abs)
		if err := disk.Write(path.Abs, data, 0o600); err != nil {
			c.Conversation.Warn("The model sees the attached picture, but tools can't use it: " + err.Error())
		}
	}
	return attachment{name: path.Rel, text: "The user attached " + path.Rel + ".", images: []llm.Image{preview}, keep: keep}, nil
}

func attachText(file rind.Attachment, limit int) (attachment, error) {
	text := disk.Decode(file.Data)
	if len(text) > limit || bytes.IndexByte(text, 0) >= 0 {
		const advice = "it is neither an image nor a text of at most %d KB; put it in the project and name it"
		return attachment{}, fmt.Errorf(advice, limit>>10)
	}
	name := cmp.Or(file.Name, "a text")
	content := strings.ToValidUTF8(string(text), "?")
	// Piped input is no file, and a model would take the numbers on a diff for the source's.
	if name != Stdin {
		content = files.Numbered(content, 1)
	}
	said := fmt.Sprintf("The user attached %s:\n%s", name, content)
	return attachment{name: name, text: said, keep: func() {}}, nil
}

func (c Composer) attachPath(ctx context.Context, name string) (attachment, error) {
	path, err := c.Policy.Find(name)
	if err != nil {
		return attachment{}, err
	}
	allow := func() { c.Policy.Attach(path.Abs) }
	if info, err := os.Stat(path.Abs); err == nil && info.IsDir() {
		return attachment{name: path.Rel, text: "The user attached the folder " + path.Rel + ".", keep: allow}, nil
	}
	result, markRead, err := files.Peek(ctx, c.Policy, c.Conversation.Dir(), path.Abs)
	keep := func() {
		allow()
		markRead()
	}
	return attachment{name: path.Rel, text: "The user attached " + path.Rel + ":\n" + result.ForModel, images: result.Images, keep: keep}, err
}
