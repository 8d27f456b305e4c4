package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/shots"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

func (e *env) drawCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "draw SPACE/EPISODE [SHOT...]", Short: "Draw a storyboard's shots that have no picture, or redraw those named",
		Long: `Draw a storyboard's shots that have no picture, or redraw those named. It needs no text model.
Every take is kept. After a failure or a kill, the same command draws only what is left.
With --speech-model, the lines are spoken and kept too, ready for a video.`,
		Example: "  rind draw moon-cafe/decaf\n  rind draw moon-cafe/decaf door --dry-run",
		Args:    cobra.MinimumNArgs(1), ValidArgsFunction: e.completePosts,
		RunE: e.inGallery(func(cmd *cobra.Command, g gallery, args []string) error {
			in, episode, err := space.Store{Home: g.Home}.Locate(args[0], e.flags.options.Space)
			if err != nil {
				return err
			}
			a, err := e.openApp(g.project, e.withProgress)
			if err != nil {
				return err
			}
			defer a.Close()
			d := drawRun{env: e, app: a, named: args[1:]}
			if d.episode, err = shots.New(a.Drawing()).Episode(in.ID, episode.ID); err != nil {
				return err
			}
			if d.board, err = d.episode.Board(); err != nil {
				return err
			}
			if dryRun {
				return d.showPrompts()
			}
			if cmd.Flags().Changed("speech-model") {
				err = d.speak(cmd.Context(), in)
			}
			if err != nil {
				return err
			}
			return d.draw(cmd.Context())
		}),
	}
	e.addAgentFlagsBut(cmd, "model", "mode", "allow", "resume", "skill", "max-steps", "llm", "llm-model", "llm-base-url", "locale",
		"model-profile", "image", "append-system-prompt")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print each shot's full prompt, and the rules left out of it; send nothing")
	return e.withJSON(cmd)
}

type drawRun struct {
	*env
	app     *app.App
	episode shots.Episode
	board   storyboard.Board
	named   []string
}

// orders are for the shots named, each once, or else for those with no picture.
func (d drawRun) orders() ([]shots.Order, error) {
	if len(d.named) == 0 {
		return d.episode.Missing(d.board), nil
	}
	var orders []shots.Order
	for _, name := range d.named {
		at, err := d.board.Index(name)
		if err != nil {
			return nil, err
		}
		if order := (shots.Order{Shot: d.board.Shots[at].ID, Again: true}); !slices.Contains(orders, order) {
			orders = append(orders, order)
		}
	}
	return orders, nil
}

type promptView struct {
	Shot string `json:"shot"`
	// Due says that the command would draw it.
	Due     bool     `json:"due"`
	Prompt  string   `json:"prompt"`
	Avoid   string   `json:"avoid,omitempty"`
	Ratio   string   `json:"aspect_ratio"`
	Images  []string `json:"images,omitempty"`
	LeftOut []string `json:"left_out,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

func (d drawRun) showPrompts() error {
	orders, err := d.orders()
	if err != nil {
		return err
	}
	var views []promptView
	for _, shot := range d.board.Shots {
		due := slices.ContainsFunc(orders, func(order shots.Order) bool { return order.Shot == shot.ID })
		if !due && (len(orders) > 0 || shot.Scene == "") {
			continue
		}
		take, err := d.episode.Plan(d.board, shots.Order{Shot: shot.ID})
		if err != nil {
			return err
		}
		views = append(views, promptView{shot.ID, due, take.Prompt(), take.Avoid(), take.Ratio(), take.Images(), take.LeftOut(), take.Notes()})
	}
	if d.flags.json {
		return printJSONList(d.env, views)
	}
	for _, v := range views {
		state := "has a picture"
		if v.Due {
			state = "would be drawn"
		} else if at, _ := d.board.Index(v.Shot); d.episode.Outdated(d.board.Shots[at]) {
			state = "has a picture of an earlier scene"
		}
		d.printf("── %s, %s, %s\n%s\n\n", v.Shot, v.Ratio, state, v.Prompt)
		d.labels("Negative prompt", v.Avoid)
		for i, path := range v.Images {
			d.printf("Image %d: %s\n", i+1, path)
		}
		for _, rule := range v.LeftOut {
			d.printf("Left out: %s\n", rule)
		}
		for _, note := range v.Notes {
			d.printf("Note: %s\n", note)
		}
		d.printf("\n")
	}
	d.printf("%s would be drawn. Nothing was sent.\n", plaintext.Count(len(orders), "picture"))
	return nil
}

func (d drawRun) draw(ctx context.Context) error {
	orders, err := d.orders()
	if err != nil {
		return err
	}
	if _, err := d.episode.Check(d.board, orders); err != nil {
		return fmt.Errorf("%w\nNothing was drawn", err)
	}
	var outcomes []shots.Outcome
	work := func(ctx context.Context, call *agent.Call) (err error) {
		if len(d.named) == 0 {
			outcomes, err = d.episode.Draw(ctx, call, orders)
			return err
		}
		var ids []string
		for _, order := range orders {
			ids = append(ids, order.Shot)
		}
		outcomes, err = d.episode.Redraw(ctx, call, ids)
		return err
	}
	err = d.app.Spend(ctx, app.PaidWork{Name: "draw", Undoable: true, Do: work})
	if err != nil {
		return err
	}
	return d.report(outcomes)
}

func (d drawRun) speak(ctx context.Context, in space.Space) error {
	_, notes, err := d.app.Posts(nil).Record(ctx, in, d.board.Shots)
	for _, note := range notes {
		d.warnf("%s", note)
	}
	return err
}

type drawnView struct {
	Shot  string   `json:"shot"`
	Path  string   `json:"path,omitempty"`
	Paid  bool     `json:"paid"`
	Cost  *float64 `json:"cost,omitempty"`
	Error string   `json:"error,omitempty"`
}

func (d drawRun) report(outcomes []shots.Outcome) error {
	var views []drawnView
	var status error
	for _, o := range outcomes {
		v := drawnView{Shot: o.Shot, Path: o.Take.Path, Paid: o.Paid}
		switch {
		case errors.Is(o.Err, shots.ErrNoModel):
			return o.Err
		case o.Err != nil:
			v.Error, status = o.Err.Error(), exitFailed
			d.warnf("%s was not drawn: %v", o.Shot, o.Err)
		case o.Paid:
			v.Cost = o.Take.Provenance.Cost
		}
		for _, note := range o.Notes {
			d.warnf("%s: %s", o.Shot, note)
		}
		views = append(views, v)
	}
	d.nameOutdated()
	if d.flags.json {
		return errors.Join(printJSONList(d.env, views), status)
	}
	if len(views) == 0 {
		d.printf("Every shot has a picture. Name a shot to draw it again.\n")
	}
	for _, v := range views {
		switch {
		case v.Paid:
			d.printf("%s: %s (cost %s)\n", v.Shot, v.Path, caption.Cost(v.Cost, 0))
		case v.Error == "":
			d.printf("%s: %s (paid for earlier)\n", v.Shot, v.Path)
		}
	}
	return status
}

// nameOutdated tells of scenes that were changed by hand. Drawing them unasked would charge for a mended typo.
func (d drawRun) nameOutdated() {
	board, _ := d.episode.Board() // it was read a moment ago
	var ids []string
	for _, shot := range board.Shots {
		if d.episode.Outdated(shot) {
			ids = append(ids, shot.ID)
		}
	}
	if len(ids) > 0 {
		d.warnf("changed since they were drawn: %s. To redraw them: rind draw %s/%s %s",
			strings.Join(ids, ", "), d.episode.Space, d.episode.ID, strings.Join(ids, " "))
	}
}
