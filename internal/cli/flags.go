package cli

import (
	"crypto/rand"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/project"
)

// agentFlags are the flags of every front end.
type agentFlags struct {
	model, provider           string
	imageModel, imageProvider string
	noImages                  invertedBool
	mode, locale              string
	resume                    string
	options                   app.Options

	json, stdin  bool
	outputSchema string
	timeout      seconds
}

// addAgentFlags gives a command the flags that [env.openApp] reads.
func (e *env) addAgentFlags(cmd *cobra.Command) {
	f, set := &e.flags, cmd.Flags()
	set.StringVar(&f.model, "model", "", "text model, as `PROVIDER:MODEL`")
	set.StringVar(&f.imageModel, "image-model", "", "image model, as `PROVIDER:MODEL`, or none")
	e.addSpeechFlag(cmd)
	set.StringVar(&f.mode, "mode", "", "what runs unasked: `strict`, auto, plan, workspace or trusted")
	set.StringArrayVar(&f.options.Allow, "allow", nil, "let `RULE` run unasked, such as write_file or 'bash(go test *)'; repeatable")
	set.StringVar(&f.resume, "resume", "", "continue the conversation or session `ID`, or last")
	set.StringVar(&f.options.Skill, "skill", "", "use the skill `NAME` for the first message")
	set.StringVar(&f.options.Space, "space", "", "work in the space `ID` for this run, or in none")
	set.StringVar(&f.options.AppendSystem, "append-system-prompt", "", "add `TEXT` to the system prompt")
	set.Float64Var(&f.options.Budget, "budget", 0, "stop before spending more than `USD`")
	set.IntVar(&f.options.MaxSteps, "max-steps", 200, "stop after `N` model calls for one message")

	// OpenMelon's flags work too; docs/commands.md lists them.
	for name, value := range map[string]*string{
		"llm": &f.provider, "llm-model": &f.model, "llm-base-url": &f.options.BaseURL,
		"image-provider": &f.imageProvider, "image-base-url": &f.options.ImageBaseURL, "image-size": &f.options.ImageSize,
		"locale": &f.locale, "model-profile": &f.options.ModelProfile,
	} {
		set.StringVar(value, name, "", "")
		set.Lookup(name).Hidden = true
	}
	image := set.VarPF(&f.noImages, "image", "", "")
	image.NoOptDefVal, image.Hidden = "true", true

	// These fail only for a flag that doesn't exist.
	_ = cmd.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions(project.Mode.Choices(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("space", e.completeFrom(spaceIDs))
	_ = cmd.RegisterFlagCompletionFunc("resume", e.completeSessions)
}

func (e *env) addSpeechFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&e.flags.options.SpeechModel, "speech-model", "", "speech model, as `PROVIDER:MODEL`, piper:FOLDER, system or none")
}

func (e *env) addHeadlessFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&e.flags.json, "json", false, "print the events, one JSON object a line")
	cmd.Flags().BoolVar(&e.flags.stdin, "stdin", false, "attach piped input, a text or an image, to the message")
	cmd.Flags().StringVar(&e.flags.outputSchema, "output-schema", "", "print only JSON that fits the JSON Schema in `FILE`, or fail")
	cmd.Flags().Var(&e.flags.timeout, "timeout", "give up after `SECONDS`, or a time such as 5m")
}

func (f *agentFlags) values() (project.Values, error) {
	mode, err := project.Mode.Normalise(f.mode)
	switch {
	case err != nil:
		return nil, usagef("--%w", err)
	case f.options.Budget < 0 || math.IsNaN(f.options.Budget):
		return nil, usagef("--budget must be an amount of US dollars, such as 2.50")
	case f.options.MaxSteps < 1:
		return nil, usagef("--max-steps must be 1 or more")
	}
	if _, err := project.ParseSpeechModel(f.options.SpeechModel); err != nil {
		return nil, usagef("--speech-model: %w", err)
	}
	values := project.Values{
		project.Model: f.model, project.Provider: f.provider, project.ImageModel: f.imageModel,
		project.ImageProvider: f.imageProvider, project.Mode: mode, project.Locale: f.locale,
	}
	if f.noImages {
		values[project.ImageModel] = "none"
	}
	return values, nil
}

// openApp builds the project's agent from the flags, which adjust may change.
// The caller closes it. Its Ready method says whether it has a text model.
func (e *env) openApp(p *project.Project, adjust func(*app.Options)) (*app.App, error) {
	options := e.flags.options
	options.Version = e.version
	if adjust != nil {
		adjust(&options)
	}
	if err := e.flags.checkAllow(); err != nil {
		return nil, err
	}
	return app.Open(p, options)
}

func (f *agentFlags) checkAllow() error {
	if err := app.CheckRules(f.options.Allow); err != nil {
		return usagef("--allow: %w", err)
	}
	return nil
}

// withoutModel adjusts an agent whose tools are called directly: it starts no
// MCP server, and warns on stderr.
func (e *env) withoutModel(o *app.Options) {
	o.NoServers, o.Warn = true, func(message string) { e.warnf("%s", message) }
}

// thread returns the conversation that --resume names, or a new one.
func (e *env) thread(a *app.App, runsAtOnce bool) (string, error) {
	if e.flags.resume == "" {
		return rand.Text(), nil
	}
	return a.Resume(e.flags.resume, runsAtOnce)
}

// addAgentFlagsBut leaves out the flags that would have no effect on a command.
func (e *env) addAgentFlagsBut(cmd *cobra.Command, names ...string) {
	var all cobra.Command
	e.addAgentFlags(&all)
	all.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(names, flag.Name) {
			cmd.Flags().AddFlag(flag)
		}
	})
}

// addAgentFlagsOnly is for a command that needs few of them.
func (e *env) addAgentFlagsOnly(cmd *cobra.Command, names ...string) {
	var all cobra.Command
	e.addAgentFlags(&all)
	for _, name := range names {
		cmd.Flags().AddFlag(all.Flags().Lookup(name))
	}
}
