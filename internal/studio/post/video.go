package post

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/making"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/video"
	"github.com/rind/rind/llm"
)

const (
	videoName = "episode.mp4"
	coverName = "cover.jpg"
	srtName   = "episode.srt"
	vttName   = "episode.vtt"
	// cutSetting names the [video.Cut.Key] in a video's record.
	cutSetting = "cut"
	// recipeSetting names the hash of its [recipe] there.
	recipeSetting = "recipe"
)

// videoFiles names the video, and then what goes beside it.
func videoFiles() []string { return []string{videoName, coverName, srtName, vttName} }

func videoSlug(spaceID, episodeID string) string {
	return slug.From(spaceID + " " + episodeID + " video")
}

// VideoOf returns the newest video that is up to date, and true, or else the episode's newest. That may be the zero artifact.
func (x Exporter) VideoOf(spaceID, episodeID string, board storyboard.Board) (kept artifact.Artifact, current bool) {
	now := x.recipeHash(spaceID, board)
	for _, version := range x.artifacts().Versions(videoSlug(spaceID, episodeID)) {
		record := version.Provenance
		if version.Kind != artifact.Video || record == nil || record.Space != spaceID || record.Episode != episodeID {
			continue
		}
		if record.Settings.Sent[recipeSetting] == now {
			return version, true
		}
		if kept.Slug == "" {
			kept = version
		}
	}
	return kept, false
}

// CoverOf returns the stored path of the picture that is kept beside a video.
func CoverOf(stored string) string { return path.Join(path.Dir(stored), coverName) }

// filesOf returns a kept video's files, under their names in an export.
func (x Exporter) filesOf(video artifact.Artifact) []file {
	path := x.artifacts().File(video)
	files := []file{{name: videoName, from: path}}
	for _, name := range videoFiles()[1:] {
		files = append(files, file{name: name, from: filepath.Join(filepath.Dir(path), name)})
	}
	return files
}

// A keptVideo is a post's video, as an artifact.
type keptVideo struct {
	artifact.Artifact
	seconds float64
	recipe  string
	files   []file
	notes   []string
}

// video speaks the lines that aren't kept yet, and renders the shots that have changed.
func (x Exporter) video(ctx context.Context, p *post, board storyboard.Board, format pages.Format, o Options) (*keptVideo, error) {
	f, err := x.filming(p, board.Music, format, o.Size)
	if err != nil {
		return nil, err
	}
	if err := f.film.Check(ctx); err != nil {
		return nil, err
	}
	cache := filepath.Join(x.Home.Dir, "state", "video")
	if info, err := os.Lstat(cache); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s must be a plain folder, since rind removes old files from it; remove it", cache)
	}
	v := new(keptVideo)
	err = x.Spend(ctx, func(ctx context.Context, call *agent.Call) error {
		notes, err := f.speak(ctx, call, p.series)
		if err != nil {
			return err
		}
		v.recipe = x.recipeHash(p.series.ID, board) // now that every speaker has a voice
		cut, err := f.film.Cut(ctx, cache)
		if err != nil {
			return err
		}
		v.notes = append(notes, cut.Notes...)
		v.seconds = math.Round(10*cut.Seconds()) / 10
		v.Artifact, err = f.render(ctx, call, p, cut, map[string]string{cutSetting: cut.Key(), recipeSetting: v.recipe})
		return err
	})
	if err != nil {
		return nil, err
	}
	v.files = x.filesOf(v.Artifact)
	return v, nil
}

// render keeps a cut's video, unless a sound copy is kept already.
func (f *filming) render(
	ctx context.Context, call *agent.Call, p *post, cut *video.Cut, hashes map[string]string,
) (kept artifact.Artifact, err error) {
	name := videoSlug(p.series.ID, p.episode.ID)
	for _, earlier := range f.artifacts().Versions(name) {
		if f.holds(earlier, hashes) {
			return earlier, nil
		}
	}
	size := f.film.Size
	job := making.Job[artifact.Draft]{Model: "ffmpeg:libx264", Purpose: "video", Free: true}
	job.Record = artifact.Provenance{
		Space: p.series.ID, Episode: p.episode.ID, Asked: p.title, Sources: f.sources,
		Settings: artifact.Settings{Size: fmt.Sprintf("%dx%d", size.X, size.Y), Sent: hashes},
	}
	job.Make = func(ctx context.Context, _ *artifact.Provenance) (artifact.Draft, llm.Usage, error) {
		draft, err := draftOf(ctx, call, cut)
		return draft, llm.Usage{}, err
	}
	job.Keep = func(draft artifact.Draft, record artifact.Provenance) (err error) {
		defer os.Remove(draft.File)
		draft.Record = record
		kept, err = f.artifacts().Save(name, draft)
		return err
	}
	_, err = job.Run(ctx, call)
	return kept, err
}

func (f *filming) holds(a artifact.Artifact, hashes map[string]string) bool {
	record := a.Provenance
	if record == nil || !maps.Equal(record.Settings.Sent, hashes) || !slices.Equal(record.Sources, f.sources) {
		return false
	}
	return f.intact(a)
}

// intact reports whether a video's own files are as they were kept, and inside the project.
func (x Exporter) intact(video artifact.Artifact) bool {
	checks, err := x.artifacts().Verify(video)
	sound := func(f file) bool {
		return slices.Contains(checks, artifact.Check{Role: "output", Path: x.artifacts().Short(f.from), OK: true})
	}
	return err == nil && !slices.ContainsFunc(x.filesOf(video), func(f file) bool { return !sound(f) })
}

func draftOf(ctx context.Context, call *agent.Call, cut *video.Cut) (artifact.Draft, error) {
	call.Output(fmt.Sprintf("Rendering %.0f seconds of video\n", cut.Seconds()))
	cover, err := cut.Cover(ctx)
	if err != nil {
		return artifact.Draft{}, err
	}
	path, err := cut.Render(ctx, func(percent int) { call.Output(fmt.Sprintf("Rendering: %d%%\n", percent)) })
	beside := map[string][]byte{coverName: cover, srtName: video.SRT(cut.Cues), vttName: video.VTT(cut.Cues)}
	return artifact.Draft{Kind: artifact.Video, File: path, Ext: ".mp4", Beside: beside}, err
}
