package post

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A recipe is what of a project shows or sounds in an episode's video. The caption, the scenes and the balloons' places don't.
type recipe struct {
	Board          storyboard.Board
	Font, Language string
	// Voices is by speaker, and Files has each file's [Exporter.mark] by its path.
	Voices, Files map[string]string
}

// recipeHash changes when a storyboard's video would. What can't be read counts as empty, and rendering reports it.
func (x Exporter) recipeHash(spaceID string, board storyboard.Board) string {
	series, _ := space.Store{Home: x.Home}.Get(spaceID) // read again, since a first video gives the narrator a voice
	r := recipe{
		Board: storyboard.Board{Title: board.Title, Music: board.Music}, Font: series.Font, Language: series.Language,
		Voices: map[string]string{}, Files: map[string]string{board.Music: x.mark(board.Music)},
	}
	people := cast{library.Store{Home: x.Home}, map[string]library.Item{}}
	for _, shot := range board.Shots {
		shot.Scene, shot.References = "", nil
		shot.Lines = slices.Clone(shot.Lines)
		r.Files[shot.Image] = x.mark(shot.Image)
		r.Files[shot.Clip] = x.mark(shot.Clip)
		for i, line := range shot.Lines {
			shot.Lines[i].At, shot.Lines[i].Tail = nil, nil
			r.Files[line.Audio] = x.mark(line.Audio)
			switch {
			case !needsVoice(line):
			case line.Kind == storyboard.Narration || line.Speaker == "" || strings.EqualFold(line.Speaker, "narrator"):
				r.Voices[""] = series.Narrator
			default:
				r.Voices[line.Speaker] = people.find(line.Speaker).Voice()
			}
		}
		r.Board.Shots = append(r.Board.Shots, shot)
	}
	return shelf.Revision(r)
}

// mark tells a file from another saved in its place, by its size and its start. A clip is
// too large to read whenever the episode is shown, and a checkout changes every file's time.
func (x Exporter) mark(named string) string {
	if named == "" {
		return ""
	}
	found, err := FindMedia(x.Home, x.Guard, named)
	if err != nil {
		return ""
	}
	file, err := disk.Open(found.Abs)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 128<<10))
	size, _ := file.Seek(0, io.SeekEnd)
	return fmt.Sprint(size, " ", artifact.Hash(start))
}
