package webapp

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/conversation/compose"
	"github.com/rind/rind/internal/policy"
)

// maxShownText is how much of a file the page is sent.
const maxShownText = 512 << 10

// addChatRoutes adds what the chat needs beside package server's routes.
func (s *Site) addChatRoutes(api *http.ServeMux) {
	api.Handle("GET /api/search/threads", view(s.searchThreads))
	api.Handle("PUT /api/threads/{id}/title", change(s.renameThread))
	api.Handle("DELETE /api/threads/{id}", view(s.deleteThread))
	api.Handle("GET /api/threads/{id}/turns", view(s.turns))
	api.Handle("PUT /api/mode", change(s.setMode))
	api.Handle("POST /api/attachments/check", change(s.checkAttachment))
	api.Handle("GET /api/file", view(s.file))
}

type turnView struct {
	Number   int      `json:"number"`
	Message  string   `json:"message"`
	Pictures []string `json:"pictures,omitempty"`
	// Undoable says that the turn has changes that nothing has taken back.
	Undoable bool `json:"undoable"`
	// NextUndo and NextRedo say that /undo, or /redo, would act on this turn.
	NextUndo bool `json:"next_undo,omitempty"`
	NextRedo bool `json:"next_redo,omitempty"`
}

func (s *Site) turns(r *http.Request) (listing[turnView], error) {
	turns := listing[turnView]{Items: []turnView{}}
	c, err := s.config.Agent.Conversations().Read(r.PathValue("id"))
	if err != nil {
		return turns, err
	}
	undoable, err := c.Undoable()
	if err != nil {
		return turns, err
	}
	next, err := c.Next()
	for _, turn := range c.Turns() {
		turns.Items = append(turns.Items, turnView{
			Number: turn.Number, Message: turn.Message, Pictures: turn.Pictures, Undoable: slices.Contains(undoable, turn.ID),
			NextUndo: slices.Contains(next.Undo, turn.ID), NextRedo: slices.Contains(next.Redo, turn.ID),
		})
	}
	return turns, err
}

type modeChoice struct {
	Mode policy.Mode `json:"mode"`
}

// setMode does what /mode does, at once, even while a thread is busy.
func (s *Site) setMode(_ *http.Request, in modeChoice) (modeChoice, error) {
	guard := s.config.Agent.Policy()
	err := guard.SetMode(in.Mode)
	return modeChoice{guard.Mode()}, err
}

func (s *Site) checkAttachment(r *http.Request, file rind.Attachment) (struct{}, error) {
	return struct{}{}, compose.CheckUpload(r.Context(), s.config.Agent.Policy(), file.Name, file.Data)
}

type fileView struct {
	Path string `json:"path"`
	// Kind is "text", "image" or "other".
	Kind string `json:"kind"`
	Text string `json:"text,omitempty"`
	// Cut says that Text is only the file's beginning.
	Cut bool `json:"cut,omitempty"`
}

// file shows what read_file would: nothing protected, and no secret. It shows nothing outside the project.
func (s *Site) file(r *http.Request) (fileView, error) {
	name := r.FormValue("path")
	guard := s.config.Agent.Policy()
	path, err := guard.Resolve(name)
	if err != nil || path.Outside {
		return fileView{}, notShown("it is protected, or outside the project")
	}
	data, err := picture.ReadFile(path.Abs)
	if errors.Is(err, fs.ErrNotExist) {
		return fileView{}, notShown("the project has no such file")
	} else if err != nil {
		return fileView{}, notShown(disk.Cause(err).Error())
	}
	if _, _, isImage := picture.Sniff(data); isImage {
		return fileView{Path: path.Rel, Kind: "image"}, nil
	}
	data = disk.Decode(data)
	if bytes.IndexByte(data, 0) >= 0 {
		return fileView{Path: path.Rel, Kind: "other"}, nil
	}
	// Secrets are found before the cut, which could split one.
	text := guard.Redact(strings.ToValidUTF8(string(data), "\uFFFD"))
	return fileView{Path: path.Rel, Kind: "text", Text: plaintext.Head(text, maxShownText), Cut: len(text) > maxShownText}, nil
}

// notShown is why a file isn't shown. It is answered with 404.
type notShown string

func (n notShown) Error() string { return fmt.Sprintf("This file can't be shown: %s.", string(n)) }
func (notShown) Unwrap() error   { return fs.ErrNotExist }
