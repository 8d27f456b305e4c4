package wire

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/rind/rind/llm"
)

const (
	maxDownload   = 64 << 20
	downloadTries = 4
	firstPause    = 250 * time.Millisecond
)

// PictureInText returns the last picture that a reply's text holds as a data URL, or "".
// A link there is the model's word and not the service's, so it is never followed.
func PictureInText(text string) string {
	found := regexp.MustCompile(`data:image/[\w.+-]+;base64,[A-Za-z0-9+/]+=*`).FindAllString(text, -1)
	if len(found) == 0 {
		return ""
	}
	return found[len(found)-1]
}

// FetchPicture reads base64, a data URL, or the link that some gateways give. The key is
// not sent to a link. The picture is paid for, so a failure holds the whole link.
func (e *Endpoint) FetchPicture(ctx context.Context, source string) ([]byte, error) {
	if !strings.HasPrefix(source, "http://") && !strings.HasPrefix(source, "https://") {
		data, err := base64.StdEncoding.DecodeString(source[strings.IndexByte(source, ',')+1:])
		if err != nil {
			return nil, e.BrokeOff("the picture can't be read: %v", err)
		}
		return data, nil
	}
	data, err := e.download(ctx, source)
	for try := 1; err != nil && try < downloadTries; try++ {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(firstPause << (try - 1)):
		}
		data, err = e.download(ctx, source)
	}
	if err != nil {
		failure := e.Errorf(llm.Invalid, "the picture was drawn, but can't be fetched: %v", err)
		failure.Advice = "it may have been billed; download it from " + source
		return nil, e.Failure(ctx, failure)
	}
	return data, nil
}

func (e *Endpoint) download(ctx context.Context, link string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, e.IdleTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return nil, err
	}
	res, err := cmp.Or(e.HTTPClient, http.DefaultClient).Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return nil, errors.New("its link answers " + res.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, res.Body, maxDownload))
}
