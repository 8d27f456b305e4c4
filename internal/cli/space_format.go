package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/space"
)

func (e *env) setSpaceCommand() *cobra.Command {
	var typed space.Format
	var cmd *cobra.Command
	cmd = e.onSpace("set ID", `Set a series' size, layout, font, language, narrator or cast; "" clears one`,
		"--size 1080x1350 --layout pages --cast mei --cast bao", cobra.ExactArgs(1),
		func(s studio, id string, _ []string) error {
			change := continuity.FormatChange{
				Size: ifPassed(cmd, "size", &typed.Size), Layout: ifPassed(cmd, "layout", &typed.Layout),
				Font: ifPassed(cmd, "font", &typed.Font), Language: ifPassed(cmd, "language", &typed.Language),
				Narrator: ifPassed(cmd, "narrator", &typed.Narrator), Cast: ifPassed(cmd, "cast", &typed.Cast),
			}
			if change == (continuity.FormatChange{}) {
				return usagef("say what to set: --size, --layout, --font, --language, --narrator or --cast")
			}
			format, err := continuity.New(s.home.Root, s.home.Dir, s.project.Info.ID).SetFormat(id, change)
			if err != nil {
				return err
			}
			e.printf("Set the format of %s\n", id)
			e.labels(formatLabels(format)...)
			e.noteVoice(cmd.Context(), s.project, change.Narrator)
			return nil
		})
	set := cmd.Flags()
	set.StringVar(&typed.Size, "size", "", "the size of a page, as `WxH`, a ratio such as 9:16, or a preset's name")
	set.StringVar(&typed.Layout, "layout", "", "`pages`, grid or strip")
	set.StringVar(&typed.Font, "font", "", "the `NAME` of a font family, or of a file in the project's fonts folder")
	set.StringVar(&typed.Language, "language", "", "the language of its words, as a `TAG` such as zh-CN, or a name")
	set.StringVar(&typed.Narrator, "narrator", "", "the `VOICE` that reads its narration; see rind voice list")
	set.StringArrayVar(&typed.Cast, "cast", nil, "a regular character's `SLUG`; repeatable, and replaces the list")
	return cmd
}

// ifPassed returns a flag's value, or nil if the flag was left out.
func ifPassed[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func formatLabels(f space.Format) []string {
	return []string{
		"Size", f.Size, "Layout", f.Layout, "Font", f.Font, "Language", f.Language, "Narrator", f.Narrator, "Cast", strings.Join(f.Cast, ", "),
	}
}
