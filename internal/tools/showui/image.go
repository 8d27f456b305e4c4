package showui

import (
	"errors"
	"io"
	"os"

	"github.com/rind/rind/internal/base/picture"
)

// OpenImage opens a file that may be shown: a regular one inside root, even
// when links are followed, whose bytes are a raster image. It also returns the
// media type.
func OpenImage(root, path string) (*os.File, string, error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, "", err
	}
	defer dir.Close()
	notImage := errors.New("not an image")
	// Opening a pipe would block.
	if info, err := dir.Stat(path); err != nil {
		return nil, "", err
	} else if !info.Mode().IsRegular() {
		return nil, "", notImage
	}
	file, err := dir.Open(path)
	if err != nil {
		return nil, "", err
	}
	head, _ := io.ReadAll(io.NewSectionReader(file, 0, 16)) // what can't be read isn't an image
	mime, _, ok := picture.Sniff(head)
	if !ok {
		return nil, "", errors.Join(notImage, file.Close())
	}
	return file, mime, nil
}
