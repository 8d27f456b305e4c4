package post

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// An Exporter writes a project's posts. It is safe for concurrent use, by several processes too.
type Exporter struct {
	Home  shelf.Home
	Guard *policy.Policy
	// A video needs both. Spend lends work a call, which pays for it and shows its progress.
	Voices Voices
	Spend  func(ctx context.Context, work func(context.Context, *agent.Call) error) error
}

// Options are what an export may be asked for. Each may be left out.
type Options struct {
	// Size and Layout are as typed, and replace the series' own.
	Size, Layout string
	PDF, Video   bool
	// Caption replaces the post's, hashtags included.
	Caption *string
	// Out is an absolute folder, in place of one in exports/.
	Out string
}

// Check returns a mistake in the size or the layout.
func (o Options) Check() error {
	_, _, err := parseShape(o.Size, o.Layout)
	return err
}

// An Export is a folder that was written.
type Export struct {
	// Episode is "SPACE/EPISODE", and empty for an export of artifacts.
	Episode string   `json:"episode,omitempty"`
	Dir     string   `json:"dir"`
	Images  []string `json:"images"`
	Caption string   `json:"caption"`
	// Alt has a text for each image that was composed from a storyboard.
	Alt []string `json:"alt,omitempty"`
	// Video is the MP4's name, if one was asked for, and Seconds its length.
	Video   string  `json:"video,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Files are the names of all that was written, the images first.
	Files []string `json:"files"`
	// Notes say what was left out, moved or is now out of date.
	Notes []string `json:"notes,omitempty"`
}

// Count says what was written, with noun for a picture: "3 pages and a video of 12 s".
func (done Export) Count(noun string) string {
	pictures := plaintext.Count(len(done.Images), noun)
	video := fmt.Sprintf("a video of %.0f s", done.Seconds)
	switch {
	case done.Video == "":
		return pictures
	case len(done.Images) == 0:
		return video
	}
	return pictures + " and " + video
}

// Episode exports an episode from its storyboard or, if it has none, copies its outputs.
func (x Exporter) Episode(ctx context.Context, in space.Space, e space.Episode, o Options) (Export, error) {
	name := in.ID + "/" + e.ID
	board, err := storyboard.Store{Home: x.Home}.Read(in.ID, e.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return x.outputs(name, e, o)
	}
	if err = cmp.Or(o.Check(), err, allDrawn(board.Shots, name)); err != nil {
		return Export{}, err
	}
	if o.Out != "" && !usable(o.Out, name) {
		return Export{}, notUsable(o.Out, name) // said before a video is paid and waited for
	}
	format, folder, err := x.format(in, e, o)
	if err != nil {
		return Export{}, err
	}
	p := &post{series: in, episode: e, title: cmp.Or(board.Title, e.Title, e.Topic, e.ID)}
	p.caption = captionOf(board, p.title)
	if o.Caption != nil {
		p.caption = *o.Caption
	}
	p.takes, err = readTakes(x.Home, x.Guard, board.Shots)
	if err != nil {
		return Export{}, err
	}
	if len(pictured(p.takes)) == 0 && (o.PDF || !o.Video) {
		return Export{}, fmt.Errorf("%s has only clips, which make no pages; export it with --video, and no PDF", name)
	}
	stage, err := os.MkdirTemp("", "rind-export-")
	if err != nil {
		return Export{}, err
	}
	defer os.RemoveAll(stage)
	if err := p.compose(ctx, format, stage); err != nil {
		return Export{}, err
	}
	if o.Video {
		p.video, err = x.video(ctx, p, board, format, o)
	}
	if err != nil {
		return Export{}, err
	}
	files, err := p.files(o.PDF)
	if err != nil {
		return Export{}, err
	}
	done := p.report(name)
	done.Dir = o.Out
	done.Notes = slices.Concat(outdatedTakes(x.Home, board.Shots, name), UnknownSpeakers(x.Home, board.Shots), done.Notes)
	fresh := receipt{Episode: name, Source: sourceHash(board, p.takes)}
	if p.video != nil {
		fresh.VideoSource = p.video.recipe
	}
	err = x.Home.Lock("exports", func() error { return done.write(folder, files, fresh) })
	if err == nil && x.holdsOldVideo(done.Dir, in.ID, board) {
		done.Notes = append(done.Notes, videoName+" is from before the last change to its shots, voices or font; "+
			"export the video again to bring it up to date")
	}
	return done, err
}

func (x Exporter) holdsOldVideo(dir, spaceID string, board storyboard.Board) bool {
	madeFrom := readReceipt(dir).VideoSource
	return madeFrom != "" && disk.Exists(filepath.Join(dir, videoName)) && madeFrom != x.recipeHash(spaceID, board)
}

func (p *post) report(episode string) Export {
	done := Export{Episode: episode, Caption: p.caption, Images: []string{}}
	for _, page := range p.pages {
		done.Images = append(done.Images, page.name)
		done.Alt = append(done.Alt, page.alt)
		done.Notes = append(done.Notes, page.moves()...)
	}
	for _, t := range p.takes {
		if t.path == "" && len(p.pages) > 0 {
			done.Notes = append(done.Notes, "shot "+t.shot.ID+" has only a clip, so it is on no page")
		}
	}
	if p.video != nil {
		done.Video = videoName
		done.Seconds = p.video.seconds
		done.Notes = append(done.Notes, p.video.notes...)
	}
	return done
}

// format returns the format asked for, and its folder. The series' own format
// has the plain name, and each other a folder beside it.
func (x Exporter) format(in space.Space, e space.Episode, o Options) (format pages.Format, folder string, err error) {
	own, _ := FormatOf(x.Home, in) // a mistake in it matters only if the options don't replace it
	in.Size = cmp.Or(o.Size, in.Size)
	in.Layout = cmp.Or(o.Layout, in.Layout)
	format, err = FormatOf(x.Home, in)
	folder = filepath.Join(x.Home.Root, "exports", in.ID, e.ID)
	if format.Size != own.Size {
		folder += fmt.Sprint("_", format.Size)
	}
	if format.Layout != own.Layout {
		folder += fmt.Sprint("_", format.Layout)
	}
	return format, folder, err
}

// write fills Dir or, if that is empty, the first usable folder named after usual.
func (done *Export) write(usual string, files []file, fresh receipt) error {
	if done.Dir == "" {
		parent := filepath.Dir(usual)
		taken := func(name string) bool {
			dir := filepath.Join(parent, name)
			return isLink(dir) || !usable(dir, fresh.Episode)
		}
		done.Dir = filepath.Join(parent, slug.Free(filepath.Base(usual), taken))
	} else if !usable(done.Dir, fresh.Episode) {
		return notUsable(done.Dir, fresh.Episode)
	}
	moved, err := replace(done.Dir, files, fresh)
	for _, f := range files {
		done.Files = append(done.Files, f.name)
	}
	for _, path := range moved {
		done.Notes = append(done.Notes, "a file that you changed or added was in the way, and is now "+path)
	}
	for _, dir := range outdated(done.Dir, fresh) {
		done.Notes = append(done.Notes, dir+" holds an older version of this episode; export to it again, or remove it")
	}
	return err
}

func notUsable(dir, episode string) error {
	return fmt.Errorf("%s is not empty, nor an earlier export of %s; name a new folder", dir, episode)
}

func sourceHash(board storyboard.Board, takes []take) string {
	source, _ := json.Marshal(board) // it was read from JSON
	for _, t := range takes {
		source = append(source, t.sum...)
	}
	return artifact.Hash(source)
}

func (x Exporter) outputs(name string, e space.Episode, o Options) (Export, error) {
	if o.composes() {
		path := x.artifacts().Short(storyboard.Store{Home: x.Home}.Path(filepath.Dir(name), e.ID))
		return Export{}, fmt.Errorf("a size, a layout, a PDF or a video needs a storyboard, and %s has none; leave them out, or write %s",
			name, path)
	}
	gathered, err := x.artifacts().PostOfEpisode(e)
	if err != nil {
		return Export{}, err
	}
	done, err := x.copy(gathered, o)
	done.Episode = name
	return done, err
}

// Artifacts copies saved pictures as they are, with their texts as the caption.
func (x Exporter) Artifacts(refs []string, o Options) (Export, error) {
	gathered, err := x.artifacts().Post(refs)
	if err != nil {
		return Export{}, err
	}
	if o.composes() {
		return Export{}, errors.New("a size, a layout, a PDF or a video needs an episode with a storyboard; " +
			"artifacts are exported as they are, so leave those out")
	}
	return x.copy(gathered, o)
}

func (o Options) composes() bool { return o.Size != "" || o.Layout != "" || o.PDF || o.Video }

func (x Exporter) artifacts() artifact.Store { return artifact.Store{Home: x.Home} }

func (x Exporter) copy(gathered artifact.Post, o Options) (Export, error) {
	if o.Caption != nil {
		gathered.Caption = *o.Caption
	}
	dir, err := x.artifacts().Export(gathered, o.Out)
	done := Export{Dir: dir, Images: gathered.Images(), Caption: gathered.Caption}
	done.Files = append(gathered.Images(), "caption.txt", "index.html")
	for _, path := range gathered.Skipped {
		done.Notes = append(done.Notes, "left out "+path+", which is neither an image nor a text")
	}
	return done, err
}
