package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/voice"
	"github.com/rind/rind/internal/studio/voice/program"
)

func (e *env) voiceCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List who has which voice, and the speech model's voices",
		Example: "  rind voice list\n  rind voice list --speech-model gemini:gemini-3.8-flash-tts",
		Args:    cobra.NoArgs, RunE: e.withVoices(e.listVoices),
	}
	var noPlay bool
	say := &cobra.Command{
		Use: "say CHARACTER|narrator|VOICE [TEXT...]", Short: "Speak a line, play it, and print its file",
		Example: "  rind voice say mei \"One more bowl?\"\n  rind voice say narrator --space night-shift\n  rind voice say f3",
		Args:    cobra.MinimumNArgs(1), ValidArgsFunction: e.completeItems(library.Character),
		RunE: e.withVoices(func(ctx context.Context, a *app.App, g gallery, args []string) error {
			kept, err := e.audition(ctx, a, g, args[0], strings.Join(args[1:], " "))
			if err != nil {
				return err
			}
			if e.flags.json {
				return printJSON(e, kept)
			}
			e.printf("%s\n", kept.Path)
			if noPlay {
				return nil
			}
			if err := program.Play(ctx, g.File(kept), a.Policy().Environ); err != nil && ctx.Err() == nil {
				e.warnf("it could not be played: %v", err)
			}
			return ctx.Err()
		}),
	}
	say.Flags().BoolVar(&noPlay, "no-play", false, "only print the file")
	say.Flags().StringVar(&e.flags.options.Space, "space", "", "take the language and the narrator from the space `ID`")
	say.Flags().Float64Var(&e.flags.options.Budget, "budget", 0, "don't send it if it would cost more than `USD`")
	for _, cmd := range []*cobra.Command{list, say} {
		e.addSpeechFlag(e.withJSON(cmd))
	}
	return group("voice", "The voices of characters and narrators", "  rind voice list", list, say)
}

// withVoices makes a command's RunE.
func (e *env) withVoices(run func(context.Context, *app.App, gallery, []string) error) func(*cobra.Command, []string) error {
	return e.inGallery(func(cmd *cobra.Command, g gallery, args []string) error {
		a, err := e.openApp(g.project, e.withoutModel)
		if err != nil {
			return err
		}
		defer a.Close()
		return run(cmd.Context(), a, g, args)
	})
}

func (e *env) listVoices(ctx context.Context, a *app.App, _ gallery, _ []string) error {
	list, err := a.Voices().List(ctx)
	if err != nil {
		return err
	}
	if e.flags.json {
		return printJSON(e, list)
	}
	if len(list.Speakers) > 0 {
		e.table(tabulate(list.Speakers, "WHO KIND VOICE", func(s voice.Speaker) []string {
			shown := cmp.Or(s.Voice, "none yet")
			if s.StandIn != "" {
				shown += " (" + s.StandIn + " with this model)"
			}
			return []string{s.ID, string(s.Kind), shown}
		}))
		e.printf("\n")
	}
	e.labels("Speech model", list.Model)
	switch {
	case list.Problem != "":
		e.warnf("%s", list.Problem)
	case len(list.Voices) == 0:
		e.printf("It has no list of voices; see its own manual for their names.\n")
	default:
		e.table(tabulate(list.Voices, "VOICE LANGUAGE GENDER SOUND", func(v voice.Listed) []string {
			return []string{v.Name, cmp.Or(v.Language, "-"), cmp.Or(v.Gender, "-"), cmp.Or(v.Sound, "-")}
		}))
	}
	return nil
}

func (e *env) audition(ctx context.Context, a *app.App, g gallery, who, text string) (kept artifact.Artifact, err error) {
	spaces := space.Store{Home: g.Home}
	var in space.Space
	if id := spaces.InUse(e.flags.options.Space); id != "" {
		in, err = spaces.Called(id)
		if err != nil {
			return kept, err
		}
	}
	var notes []string
	err = a.Spend(ctx, app.PaidWork{Name: "say", Do: func(ctx context.Context, call *agent.Call) (err error) {
		kept, notes, err = a.Voices().Audition(ctx, call, in, who, text)
		return err
	}})
	for _, note := range notes {
		e.warnf("%s", note)
	}
	return kept, err
}
