package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/demo"
	"github.com/rind/rind/internal/app/setup"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/project"
)

func (e *env) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Take a tour that needs no key: a code fix, then a lettered comic",
		Long: "Take a tour in a scratch project: a code fix, then a comic of four panels, lettered and ready to post.\n" +
			"The agent, tools and approvals are real. The model's replies and pictures are scripted.\n" +
			"With no terminal it runs by itself, and says yes to each approval.",
		Example: "  rind demo\n  rind demo --plain", Args: noStrayWords,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := demoProject()
			if err != nil {
				return err
			}
			if plain.IsTerminal(e.in) && plain.IsTerminal(e.out) {
				models := &setup.Script{Text: &demo.Writer{Pace: 35 * time.Millisecond}, Image: demo.Painter{Pace: time.Second}}
				requests := demo.Requests()
				if ffmpeg.Installed() {
					requests = append(requests, demo.VideoRequest())
				}
				_, err = e.converse(cmd, p, chatOptions{
					adjust: func(o *app.Options) { o.Demo = models }, suggestions: append(requests, "/exit"),
				})
			} else {
				err = e.playDemo(cmd.Context(), p)
			}
			e.afterDemo(p)
			return err
		},
	}
	e.addChatFlags(cmd)
	return cmd
}

// demoProject makes the scratch project, with a user folder of its own: the
// tour must neither depend on the user's settings nor join their list of projects.
func demoProject() (*project.Project, error) {
	scratch, err := os.MkdirTemp("", "rind-demo-")
	if err != nil {
		return nil, err
	}
	if err := os.Setenv("RIND_HOME", filepath.Join(scratch, "user")); err != nil {
		return nil, err
	}
	return demo.Create(filepath.Join(scratch, "noodles"))
}

// playDemo plays the whole tour, with the user's messages scripted too.
func (e *env) playDemo(ctx context.Context, p *project.Project) error {
	writer := &demo.Writer{}
	a, err := e.openApp(p, func(o *app.Options) { o.Demo = &setup.Script{Text: writer, Image: demo.Painter{}} })
	if err != nil {
		return err
	}
	defer a.Close()
	for _, request := range demo.Requests() {
		e.printf("%s. With no terminal, so are the requests and each yes.\n\ndemo> %s\n", caption.Demo, request)
		console := &plain.Console{
			Agent: a, Thread: rand.Text(), Print: plain.NewPrinter(e.out, e.out).Print,
			Prompter: plain.NewPrompter(strings.NewReader(strings.Repeat("yes\n", 10)), e.out),
		}
		outcome, err := console.Turn(ctx, rind.UserText{Content: request}.Event())
		if err = e.conclude(ctx, outcome, err); err != nil {
			return err
		}
		e.printf("\n")
	}
	if writer.Stumbled() {
		return errors.New("the demo could not finish; the call that failed is shown above")
	}
	return nil
}

func (e *env) afterDemo(p *project.Project) {
	e.printf("That was a demo, with scripted replies and pictures. Its scratch project is in\n  %s\n", p.Root)
	page := demo.PostPage(p)
	if disk.Exists(page) {
		e.printf("To see the post that it made, open\n  %s\n", page)
		e.printf("To change a word, edit %s there and run\n  rind export %s\n", p.Short(demo.Storyboard(p)), demo.Episode)
	}
	if disk.Exists(page) && ffmpeg.Installed() {
		e.printf("For the episode as a voiced video, which needs no key either, run there\n  rind export %s --video\n", demo.Episode)
	}
	e.printf("For real work, run `rind` in a folder of your own.\n")
}
