package artifact

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/picture"
)

// A Kind says what an artifact is. Its file is named after it: image.png, text.md, sound.wav, video.mp4.
type Kind string

// The kinds.
const (
	Image Kind = "image"
	Text  Kind = "text"
	Sound Kind = "sound"
	Video Kind = "video"
)

// kindOf goes by a file's name. A picture may have any, since people edit records.
func kindOf(name string) Kind {
	stem := Kind(strings.TrimSuffix(name, filepath.Ext(name)))
	if name == textName || stem == Sound || stem == Video {
		return stem
	}
	return Image
}

func (d Draft) fileName() (string, error) {
	switch d.Kind {
	case Text:
		return textName, nil
	case Image:
		_, ext, ok := picture.Sniff(d.Data)
		if !ok {
			return "", errors.New("the file is not an image")
		}
		return string(Image) + ext, nil
	}
	if d.Ext == "" {
		return "", fmt.Errorf("a %s needs an extension", d.Kind)
	}
	return string(d.Kind) + d.Ext, nil
}
