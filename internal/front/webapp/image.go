package webapp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/tools/showui"
)

// maxShrinking is how many thumbnails are made at once. Each holds a whole picture in memory.
const maxShrinking = 3

// image serves a picture, or with side its thumbnail. All refusals of a path are alike, so that none tells what exists.
func (s *Site) image(w http.ResponseWriter, r *http.Request) {
	side, err := thumbnailSide(r.FormValue("side"))
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	file, mime, err := s.openImage(r.FormValue("path"))
	var info fs.FileInfo
	if err == nil {
		defer file.Close()
		info, err = file.Stat()
	}
	if err != nil {
		refuse(w, http.StatusNotFound, "the project has no image at that path")
		return
	}
	stamp := fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
	var content io.ReadSeeker = file
	if side > 0 {
		small, err := s.thumbnail(r.Context(), file, stamp, side)
		if err != nil {
			refuse(w, http.StatusUnprocessableEntity, err.Error())
			return
		}
		content, mime = bytes.NewReader(small), "image/jpeg"
	}
	w.Header().Set("Content-Type", mime)
	w.Header().Set("ETag", strconv.Quote(stamp))
	http.ServeContent(w, r, "", info.ModTime(), content)
}

// openImage opens a picture in the project, or in its sessions and uploads, which lie in the user's folder when there is no project.
func (s *Site) openImage(stored string) (file *os.File, mime string, err error) {
	path := s.home().Abs(stored)
	if _, err := s.config.Agent.Policy().Resolve(path); err != nil {
		return nil, "", err
	}
	sessions := app.Sessions(s.config.Project)
	for _, root := range []string{s.config.Project.Root, sessions.Dir, sessions.WorkDir()} {
		if rel, inside := disk.Inside(root, path); inside {
			return showui.OpenImage(root, rel)
		}
	}
	return nil, "", fs.ErrNotExist
}

// thumbnailSide rounds up to one of a few sizes, which bounds the cache. It is 0 if none was asked for.
func thumbnailSide(asked string) (int, error) {
	if asked == "" {
		return 0, nil
	}
	sides := []int{160, 320, 480, 960, 1440}
	side, err := strconv.Atoi(asked)
	at, _ := slices.BinarySearch(sides, side)
	if err != nil || side < 1 || at == len(sides) {
		return 0, fmt.Errorf("side must be a number from 1 to %d; leave it out for the full size", slices.Max(sides))
	}
	return sides[at], nil
}

// thumbnail keeps one file for each picture and side. Its first line is the stamp of the picture that it was made from.
func (s *Site) thumbnail(ctx context.Context, source *os.File, stamp string, side int) ([]byte, error) {
	name := fmt.Sprintf("%.12x-%d", sha256.Sum256([]byte(source.Name())), side)
	cached := filepath.Join(s.config.Project.StateDir(), "thumbnails", name)
	header := []byte(stamp + "\n")
	kept, _ := disk.ReadFile(cached, picture.MaxBytes) // it is made again
	if small, current := bytes.CutPrefix(kept, header); current {
		return small, nil
	}
	select {
	case s.shrinking <- struct{}{}:
		defer func() { <-s.shrinking }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	data, err := io.ReadAll(io.LimitReader(source, picture.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	small, err := picture.Thumbnail(data, side)
	if err != nil {
		return nil, err
	}
	err = s.config.Project.KeepPrivate()
	if err == nil {
		err = disk.WriteFast(cached, slices.Concat(header, small), 0o600)
	}
	if err != nil {
		s.config.Log.Warn("a thumbnail was not kept", "error", err)
	}
	return small, nil
}
