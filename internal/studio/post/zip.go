package post

import (
	"archive/zip"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// Zip writes an episode's export as one archive, with its video if that is up to date.
// It pays for nothing, and writes nothing to out if the export fails.
func (x Exporter) Zip(ctx context.Context, in space.Space, e space.Episode, o Options, out io.Writer) error {
	dir, err := os.MkdirTemp("", "rind-zip-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	o.Out, o.Video = filepath.Join(dir, "post"), false
	done, err := x.Episode(ctx, in, e, o)
	if err != nil {
		return err
	}
	var files []file
	for _, name := range done.Files {
		files = append(files, file{name: name, from: filepath.Join(done.Dir, name)})
	}
	board, _ := storyboard.Store{Home: x.Home}.Read(in.ID, e.ID) // with none there is no video
	if video, current := x.VideoOf(in.ID, e.ID, board); current && x.intact(video) {
		files = append(files, x.filesOf(video)...)
	}
	archive := zip.NewWriter(out)
	for _, f := range files {
		if err := f.addTo(archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

// addTo stores the file as it is, since pictures and videos are compressed already.
func (f file) addTo(archive *zip.Writer) error {
	source, err := disk.Open(f.from)
	if err != nil {
		return err
	}
	defer source.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: f.name, Method: zip.Store, Modified: time.Now()})
	if err != nil {
		return err
	}
	_, err = io.Copy(entry, source)
	return err
}
