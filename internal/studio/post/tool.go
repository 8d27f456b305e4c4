package post

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/space"
)

type exportArgs struct {
	SpaceID   string `json:"space_id"`
	EpisodeID string `json:"episode_id"`
	Size      string `json:"size,omitempty" jsonschema:"WxH or a preset"`
	Layout    string `json:"layout,omitempty" enum:"pages,grid,strip"`
	PDF       bool   `json:"pdf,omitempty"`
	Video     bool   `json:"video,omitempty" jsonschema:"also a voiced, vertical MP4"`
}

type exportResult struct {
	// Episode is SPACE/EPISODE.
	Episode string   `json:"episode"`
	Dir     string   `json:"dir"`
	Files   []string `json:"files"`
	// Seconds is the video's length.
	Seconds float64  `json:"video_seconds,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Tool returns export_episode. It does no I/O.
func (x Exporter) Tool() agent.Tool {
	const description = "Write an episode's lettered pages, caption and alt text, ready to post. Defaults to the series' format."
	return agent.NewTool("export_episode", description, x.call).With(agent.Traits{Writes: agent.WritesAnything, Spends: true})
}

func (x Exporter) call(ctx context.Context, call *agent.Call, args exportArgs) (agent.Result, error) {
	x.Spend = func(ctx context.Context, work func(context.Context, *agent.Call) error) error { return work(ctx, call) }
	in, e, err := space.Store{Home: x.Home}.Locate(args.EpisodeID, args.SpaceID)
	if err != nil {
		return agent.Result{}, err
	}
	options := Options{Size: args.Size, Layout: args.Layout, PDF: args.PDF, Video: args.Video}
	// Nobody is asked before this call, so a link must not take it elsewhere.
	_, usual, _ := x.format(in, e, options) // the export reports a mistake in the format
	place, err := x.Guard.ResolveWrite(usual)
	if err != nil {
		return agent.Result{}, err
	}
	if place.Outside {
		return agent.Result{}, fmt.Errorf("exports/ leads outside the project; the user can run `rind export %s/%s`", in.ID, e.ID)
	}
	done, err := x.Episode(ctx, in, e, options)
	if err != nil {
		return agent.Result{}, err
	}
	dir := x.artifacts().Short(done.Dir)
	result, err := agent.JSON(exportResult{in.ID + "/" + e.ID, dir, done.Files, done.Seconds, done.Notes}, "Exported "+done.Count("page")+" to "+dir)
	for _, name := range done.Files {
		result.Artifacts = append(result.Artifacts, filepath.Join(done.Dir, name))
	}
	return result, err
}
