package post

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/making"
	"github.com/rind/rind/internal/studio/pages"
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
)

// A keptVideo is a post's video, as an artifact.
type keptVideo struct {
	artifact.Artifact
	seconds float64
	files   []file
	notes   []string
}

// video speaks the lines that aren't kept yet, and renders the shots that have changed.
func (x Exporter) video(ctx context.Context, p *post, music string, format pages.Format, o Options) (*keptVideo, error) {
	f, err := x.filming(p, music, format, o.Size)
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
		cut, err := f.film.Cut(ctx, cache)
		if err != nil {
			return err
		}
		v.notes = append(notes, cut.Notes...)
		v.seconds = math.Round(10*cut.Seconds()) / 10
		v.Artifact, err = f.render(ctx, call, p, cut)
		return err
	})
	if err != nil {
		return nil, err
	}
	kept := x.artifacts().File(v.Artifact)
	v.files = []file{{name: videoName, from: kept}}
	for _, name := range []string{coverName, srtName, vttName} {
		v.files = append(v.files, file{name: name, from: filepath.Join(filepath.Dir(kept), name)})
	}
	return v, nil
}

// render keeps a cut's video, unless a sound copy is kept already.
func (f *filming) render(ctx context.Context, call *agent.Call, p *post, cut *video.Cut) (kept artifact.Artifact, err error) {
	name := slug.From(p.series.ID + " " + p.episode.ID + " video")
	for _, earlier := range f.artifacts().Versions(name) {
		if f.holds(earlier, cut) {
			return earlier, nil
		}
	}
	size := f.film.Size
	job := making.Job[artifact.Draft]{Model: "ffmpeg:libx264", Purpose: "video", Free: true}
	job.Record = artifact.Provenance{
		Space: p.series.ID, Episode: p.episode.ID, Asked: p.title, Sources: f.sources,
		Settings: artifact.Settings{Size: fmt.Sprintf("%dx%d", size.X, size.Y), Sent: map[string]string{cutSetting: cut.Key()}},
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

func (f *filming) holds(a artifact.Artifact, cut *video.Cut) bool {
	record := a.Provenance
	if record == nil || record.Settings.Sent[cutSetting] != cut.Key() || !slices.Equal(record.Sources, f.sources) {
		return false
	}
	checks, err := f.artifacts().Verify(a)
	// The sources are the same as now, so only the video's own files matter.
	outputs := slices.DeleteFunc(checks, func(check artifact.Check) bool { return check.Role != "output" || !check.OK })
	return err == nil && len(outputs) == len([]string{videoName, coverName, srtName, vttName})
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
