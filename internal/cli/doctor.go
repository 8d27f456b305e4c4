package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/highlight"
)

// A finding is the outcome of one check. A warning means that rind works, with something missing,
// and "skip" that it leaves something out by design.
type finding struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

func sound(check, detail string) finding          { return finding{check, "ok", detail, ""} }
func doubt(check, detail, remedy string) finding  { return finding{check, "warn", detail, remedy} }
func broken(check, detail, remedy string) finding { return finding{check, "fail", detail, remedy} }

// brokenBy splits an error of rind's into what failed and what to try.
func brokenBy(check string, err error, remedy string) finding {
	detail, own, _ := strings.Cut(err.Error(), "; ")
	return broken(check, detail, cmp.Or(own, remedy))
}

func (e *env) doctorCommand() *cobra.Command {
	limit := seconds(10 * time.Second)
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check settings, keys, providers, git, the sandbox, speech, ffmpeg and the terminal",
		Example: "  rind doctor\n  rind doctor --model ollama:qwen3:8b", Args: noStrayWords,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := slices.Concat(
				e.checkProject(cmd.Context(), limit),
				[]finding{checkGit(cmd.Context(), e.dir), checkShell(), checkSandbox(), checkFFmpeg(cmd.Context()), e.checkTerminal()},
			)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if err := e.showFindings(findings); err != nil {
				return err
			}
			if slices.ContainsFunc(findings, func(f finding) bool { return f.Status == "fail" }) {
				return exitFailed
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&e.flags.model, "model", "", "check this text model, as `PROVIDER:MODEL`")
	cmd.Flags().StringVar(&e.flags.imageModel, "image-model", "", "check this image model, as `PROVIDER:MODEL`")
	e.addSpeechFlag(cmd)
	e.withJSON(cmd)
	cmd.Flags().Var(&limit, "timeout", "wait `SECONDS` for the providers and MCP servers")
	return cmd
}

func (e *env) showFindings(findings []finding) error {
	if e.flags.json {
		return printJSON(e, findings)
	}
	theme := highlight.For(e.out)
	width := 0
	for _, f := range findings {
		width = max(width, len(f.Check))
	}
	styles := map[string]highlight.Style{"ok": theme.Good, "warn": theme.Warn, "fail": theme.Bad}
	for _, f := range findings {
		fmt.Fprint(e.out, styles[f.Status].Paint(fmt.Sprintf("%-4s", f.Status)))
		e.printf("  %-*s  %s\n", width, f.Check, plaintext.Line(f.Detail, 400))
		if f.Remedy != "" {
			e.printf("      %-*s  fix: %s\n", width, "", f.Remedy)
		}
	}
	return nil
}
