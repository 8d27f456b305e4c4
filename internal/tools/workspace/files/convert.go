package files

import (
	"context"

	"github.com/rind/rind/internal/policy"
)

// convert returns the text of a PDF or a notebook, with a note that says which it is. For any other file the note is empty.
func convert(ctx context.Context, p *policy.Policy, name string, data []byte) (text, note string, err error) {
	if isPDF(name, data) {
		text, err = pdfText(ctx, p.Environ(), data)
		return text, pdfNote, err
	}
	if !isNotebook(name) {
		return "", "", nil
	}
	doc, _ := parse(data) // what isn't text is no notebook
	if book, ok := parseNotebook(name, doc.view); ok {
		return book.text(p.Redact), notebookNote, nil
	}
	return "", "", nil
}

// Readable returns the text of an uploaded PDF or notebook, and any other data as it is.
func Readable(ctx context.Context, p *policy.Policy, name string, data []byte) ([]byte, error) {
	text, note, err := convert(ctx, p, name, data)
	if note == "" {
		return data, nil
	}
	return []byte(text), err
}
