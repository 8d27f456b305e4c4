package tui

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/base/picture"
)

// clipboardTimeout bounds a program that reads or writes the clipboard.
const clipboardTimeout = 5 * time.Second

// A clipboard reaches the desktop's clipboard through the programs it comes with.
type clipboard struct {
	mu sync.Mutex
	// files are the pasted images. The session keeps its own copy of each.
	files []string
}

// copyText asks the terminal to copy, which works over SSH, and on a Mac also
// runs pbcopy, since Terminal there ignores the request.
func copyText(ctx context.Context, text string) tea.Cmd {
	return tea.Batch(tea.SetClipboard(text), func() tea.Msg {
		if runtime.GOOS == "darwin" {
			ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
			defer cancel()
			cmd := exec.CommandContext(ctx, "pbcopy")
			cmd.Stdin = strings.NewReader(text)
			_ = cmd.Run() // the terminal was asked too
		}
		return nil
	})
}

// pasteImage saves the clipboard's image, and pastes its path.
func (c *clipboard) pasteImage(ctx context.Context) tea.Cmd {
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
		defer cancel()
		path, err := c.save(readImage(ctx))
		if err != nil {
			return flashMsg(err.Error())
		}
		return tea.PasteMsg{Content: path}
	}
}

// save names the file for what is in it. WSL offers BMP, which is converted.
func (c *clipboard) save(data []byte) (string, error) {
	if len(data) == 0 {
		return "", errors.New("no image on the clipboard; paste text with your terminal's own key")
	}
	img, err := picture.Reference(data, "the clipboard")
	if err != nil {
		return "", err
	}
	_, ext, _ := picture.Sniff(img.Data)
	file, err := os.CreateTemp("", "rind-paste-*"+ext)
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	c.files = append(c.files, file.Name())
	c.mu.Unlock()
	_, err = file.Write(img.Data)
	return file.Name(), errors.Join(err, file.Close())
}

func (c *clipboard) discard() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, path := range c.files {
		_ = os.Remove(path) // at worst a temporary file stays
	}
}

// readImage returns the first image that one of the programs gives, or nil.
func readImage(ctx context.Context) []byte {
	const windows = `Add-Type -AssemblyName System.Windows.Forms; $i = [Windows.Forms.Clipboard]::GetImage(); ` +
		`if ($i) { $m = New-Object IO.MemoryStream; $i.Save($m, 'Png'); $m.WriteTo([Console]::OpenStandardOutput()) }`
	for _, args := range [][]string{
		{"wl-paste", "--no-newline", "--type", "image"},
		{"xclip", "-selection", "clipboard", "-out", "-target", "image/png"},
		{"osascript", "-e", "the clipboard as «class PNGf»"},
		{"powershell.exe", "-NoProfile", "-Sta", "-Command", windows},
	} {
		data, err := exec.CommandContext(ctx, args[0], args[1:]...).Output()
		if digits, ok := bytes.CutPrefix(data, []byte("«data PNGf")); ok {
			data, err = hex.AppendDecode(nil, bytes.TrimRight(digits, "»\n"))
		}
		if _, _, ok := picture.Sniff(data); ok && err == nil {
			return data
		}
	}
	return nil
}
