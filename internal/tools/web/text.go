package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/rind/rind/internal/base/plaintext"
)

// A format says what is done with a type of content.
type format int

const (
	unreadable format = iota
	verbatim
	hypertext
)

func formatOf(contentType string) format {
	media, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	switch media = strings.TrimSpace(media); {
	case media == "text/html", media == "application/xhtml+xml":
		return hypertext
	case strings.HasPrefix(media, "text/"), media == "application/json", strings.HasSuffix(media, "+json"):
		return verbatim
	}
	return unreadable
}

func errType(contentType string) error {
	return fmt.Errorf("the page is %s, and only HTML, text and JSON can be read; look for it in one of those",
		plaintext.Line(contentType, 80))
}

// toText returns a body as UTF-8, and as Markdown if it is HTML.
func toText(ctx context.Context, body []byte, contentType string, address *url.URL) (string, error) {
	if contentType == "" {
		// The charset that comes with this guess is always UTF-8, whatever the page says.
		contentType, _, _ = strings.Cut(http.DetectContentType(body), ";")
	}
	if formatOf(contentType) == unreadable {
		return "", errType(contentType)
	}
	// The library guesses from the first kilobyte, and takes ASCII there for Windows-1252.
	if encoding, _, certain := charset.DetermineEncoding(body, contentType); certain || !utf8.Valid(body) {
		decoded, err := encoding.NewDecoder().Bytes(body)
		if err != nil {
			return "", fmt.Errorf("the page's encoding can't be read: %w; try another page", err)
		}
		body = decoded
	}
	text := strings.TrimPrefix(strings.ToValidUTF8(string(body), "\ufffd"), "\ufeff")
	if formatOf(contentType) == verbatim {
		return text, nil
	}
	return markdownInTime(ctx, text, address)
}
