package acp

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// readPrompt turns what the user sent into a command or a message. A file that
// they mention is named where it stood in the text, and attached.
func readPrompt(blocks []sdk.ContentBlock) (rind.Event, error) {
	var message rind.UserText
	var words []string
	attach := func(name, encoded string) error {
		data, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return fmt.Errorf("the data of %s is not base64", name)
		}
		message.Attachments = append(message.Attachments, rind.Attachment{Name: name, Data: data})
		return nil
	}
	for _, block := range blocks {
		var err error
		switch {
		case block.Text != nil:
			words = append(words, block.Text.Text)
		case block.Image != nil:
			err = attach("image", block.Image.Data)
		case block.ResourceLink != nil:
			name := localName(block.ResourceLink.Uri)
			words = append(words, name)
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && filepath.IsAbs(name) {
				message.Attachments = append(message.Attachments, rind.Attachment{Path: name})
			}
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			// The editor's text, not the file's: it may be a selection, or unsaved.
			resource := block.Resource.Resource.TextResourceContents
			name := localName(resource.Uri)
			words = append(words, name)
			if resource.Text != "" {
				message.Attachments = append(message.Attachments, rind.Attachment{Name: name, Data: []byte(resource.Text)})
			}
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			resource := block.Resource.Resource.BlobResourceContents
			err = attach(path.Base(resource.Uri), resource.Blob)
		default:
			err = errors.New("a prompt can hold only text, images and files")
		}
		if err != nil {
			return rind.Event{}, err
		}
	}
	message.Content = join(words)
	if command, ok := control.ParseCommand(message.Content); ok && blocks[0].Text != nil {
		return command.Event(), nil
	}
	if strings.TrimSpace(message.Content) == "" && len(message.Attachments) == 0 {
		return rind.Event{}, errors.New("the prompt is empty")
	}
	return message.Event(), nil
}

// join puts a space between pieces that would otherwise run together.
func join(pieces []string) string {
	var text strings.Builder
	for _, piece := range pieces {
		soFar := text.String()
		wouldTouch := soFar != "" && strings.TrimRight(soFar, " \n") == soFar && strings.TrimLeft(piece, " \n") == piece
		if wouldTouch {
			text.WriteByte(' ')
		}
		text.WriteString(piece)
	}
	return text.String()
}

// localName returns the path of a file: URI, with the lines it names, and any other URI as it is.
func localName(uri string) string {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" {
		return uri
	}
	name := address.Path
	if bare := strings.TrimPrefix(name, "/"); filepath.VolumeName(bare) != "" {
		name = bare // /C:/work
	}
	if address.Fragment != "" {
		name += "#" + address.Fragment
	}
	return filepath.FromSlash(name)
}

func fileURI(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()
}
