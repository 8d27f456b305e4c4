package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func retiredFlags() []string {
	return []string{
		"publish", "post-text", "project", "workflow", "intent",
		"generate", "generate-cmd", "provenance", "compiler", "skill-root", "artifact-dir",
	}
}

func addRetiredFlags(cmd *cobra.Command) {
	for _, name := range retiredFlags() {
		cmd.Flags().String(name, "", "")
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.Flags().Lookup("generate").NoOptDefVal = "true"
}

// refuseRetired names what to use for each of OpenMelon's flags that rind lacks.
func refuseRetired(cmd *cobra.Command) error {
	for _, name := range retiredFlags() {
		if !cmd.Flags().Changed(name) {
			continue
		}
		switch name {
		case "publish", "post-text":
			return usagef("--%s: rind doesn't publish; `rind export` makes a folder that is ready to post", name)
		case "compiler", "skill-root":
			return usagef("--%s: put skillplus on PATH, or install the skill with `rind skill add`", name)
		case "artifact-dir":
			return usagef("--%s: artifacts stay in the project; copy them out with `rind export`", name)
		}
		return usagef("--%s: rind has no workflow mode; use `rind -p TEXT --skill NAME`, or `rind batch FILE`", name)
	}
	return nil
}

// twoDashes lets long flags be typed with one dash, as OpenMelon's are.
func twoDashes(root *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	if args == nil {
		return []string{} // cobra reads os.Args for nil
	}
	cmd, _, err := root.Find(args)
	if err != nil || cmd.DisableFlagParsing {
		return args
	}
	cmd.InitDefaultHelpFlag()
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !strings.HasPrefix(args[i], "-") || name == "" {
			continue
		}
		flag := cmd.Flags().Lookup(name)
		if len(name) == 1 {
			flag = cmd.Flags().ShorthandLookup(name)
		} else if flag != nil {
			args[i] = "--" + strings.TrimLeft(args[i], "-")
		}
		if flag != nil && !hasValue && flag.NoOptDefVal == "" {
			i++ // its value, whatever that looks like
		}
	}
	return args
}
