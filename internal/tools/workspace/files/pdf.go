package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const (
	pdfPatience = time.Minute
	pdfNote     = " The text of a PDF, without its pictures. It can't be edited."
)

// isPDF allows a file that is named as one some bytes before its header, as viewers do.
func isPDF(name string, data []byte) bool {
	at := bytes.Index(data[:min(len(data), 1024)], []byte("%PDF-"))
	return at == 0 || at > 0 && strings.EqualFold(path.Ext(name), ".pdf")
}

// pdfText returns a PDF's text, under a heading for each page.
func pdfText(ctx context.Context, env []string, data []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pdfPatience)
	defer cancel()
	complaints := child.NewTail(500)
	cmd := child.Command(ctx, "pdftotext", "-layout", "-enc", "UTF-8", "-eol", "unix", "-", "-")
	cmd.Env, cmd.Stdin, cmd.Stderr = env, bytes.NewReader(data), complaints
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("a PDF can't be read without pdftotext; install Poppler (poppler-utils), or give its text instead")
	}
	if err != nil {
		return "", fmt.Errorf("start pdftotext: %w", err)
	}
	text, readErr := io.ReadAll(io.LimitReader(out, content.MaxFile+1))
	if len(text) > content.MaxFile {
		cancel()
		_ = cmd.Wait() // it was stopped
		return "", fmt.Errorf("the PDF has over %d MB of text; take some pages with pdftotext -f and -l", content.MaxFile>>20)
	}
	if err := errors.Join(readErr, cmd.Wait()); err != nil {
		return "", fmt.Errorf("the PDF can't be read, and may be damaged or locked: pdftotext: %w: %s",
			err, plaintext.Line(complaints.String(), 300))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return "", errors.New("the PDF has no text, and may be a scan; pdftoppm -png makes pictures of its pages")
	}
	var pages strings.Builder
	for i, page := range strings.Split(strings.TrimSuffix(string(text), "\f"), "\f") {
		fmt.Fprintf(&pages, "[page %d]\n%s", i+1, endLine(plaintext.Clean(page)))
	}
	return pages.String(), nil
}
