package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/project"
)

func (e *env) settingCommands() []*cobra.Command {
	config := &cobra.Command{
		Use: "config", Short: "Show each setting and where it comes from", Example: "  rind config\n  rind config set image_review on",
		Args: noStrayWords, RunE: func(*cobra.Command, []string) error { return e.showConfig() },
	}
	e.withJSON(config)
	var keys []string
	for _, key := range project.Keys() {
		keys = append(keys, string(key))
	}
	config.AddCommand(&cobra.Command{
		Use: "set SETTING VALUE", Short: "Change a setting, in the file where its value lives", Example: "  rind config set mode auto",
		Args: cobra.ExactArgs(2), ValidArgs: keys,
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.HasPrefix(args[0], "providers.") || strings.HasSuffix(args[0], ".base_url") {
				return e.explainProviderField(args[0], args[1])
			}
			if cobra.OnlyValidArgs(cmd, args[:1]) != nil {
				return usagef("no setting %q; there are %s", args[0], strings.Join(keys, ", "))
			}
			return e.set(project.Key(args[0]), args[1])
		},
	})
	model := e.setter(project.Model, "[PROVIDER:]MODEL", "ollama:qwen3:8b", "the text model")
	model.AddCommand(e.refreshCommand())
	return []*cobra.Command{
		config,
		e.setter(project.Provider, "NAME", "anthropic", "the text model's provider"),
		model,
		e.setter(project.UI, "auto|rich|plain", "plain", "the terminal's look"),
		e.setter(project.Watch, "on|off", "on", "whether the index follows changes to files"),
	}
}

// explainProviderField says where a provider is defined, for someone who took its field for a setting.
func (e *env) explainProviderField(key, value string) error {
	p, err := e.project()
	if err != nil {
		return err
	}
	name, field, _ := strings.Cut(strings.TrimPrefix(key, "providers."), ".")
	if field != "base_url" {
		value = "ADDRESS" // what was typed may be a key
	}
	return fmt.Errorf(`a provider is defined in %s, not by this command; add this there: {"providers": {%q: {"base_url": %q}}}`,
		p.Short(p.ConfigPath()), name, value)
}

func (e *env) setter(key project.Key, values, sample, what string) *cobra.Command {
	example := "  rind " + string(key) + " set " + sample
	set := &cobra.Command{
		Use: "set " + values, Short: "Set " + what + ", in the file where its value lives", Example: example,
		Args: cobra.ExactArgs(1), ValidArgs: key.Choices(),
		RunE: func(_ *cobra.Command, args []string) error { return e.set(key, args[0]) },
	}
	if key == project.Provider {
		set.ValidArgsFunction = e.completeProviders
	}
	return group(string(key), "Set "+what, example, set)
}

func (e *env) set(key project.Key, value string) error {
	p, err := e.project()
	if err != nil {
		return err
	}
	value, err = key.Normalise(value)
	if err != nil {
		return usageError{err}
	}
	values := project.Values{key: value}
	switch ref := p.SplitModel(value); {
	case value == "":
		return usagef("%s needs a value", key)
	case key == project.Model && ref.Provider != "":
		values = project.Values{project.Provider: ref.Provider, key: ref.Model}
	case key == project.ImageModel && ref.Provider != "":
		values = project.Values{project.ImageProvider: ref.Provider, key: ref.Model}
	case (key == project.Provider || key == project.ImageProvider) && value != "auto":
		if err := p.CheckProvider(value); err != nil {
			return usageError{err}
		}
	}
	paths, err := p.Set(values)
	if err != nil {
		return err
	}
	for i, path := range paths {
		paths[i] = p.Short(path)
	}
	e.printf("Set %s to %s in %s\n", key, value, strings.Join(paths, " and "))
	p, err = p.Reload()
	if err == nil && p.Get(key).Value != values[key] {
		e.warnf("it has no effect until this folder is trusted; run `rind trust`")
	}
	return err
}

func (e *env) showConfig() error {
	p, err := e.project()
	if err != nil {
		return err
	}
	var settings []project.Setting
	for _, key := range project.Keys() {
		settings = append(settings, p.Get(key))
	}
	for _, name := range p.ProviderNames() {
		account := p.Account(name)
		if account.Key != "" {
			settings = append(settings, project.Setting{
				Key:    project.Key(name + ".api_key"),
				Value:  project.Mask(account.Key),
				Source: account.KeySource,
			})
		}
		if address, err := url.Parse(account.BaseURL); err == nil && account.BaseURL != "" {
			settings = append(settings, project.Setting{
				Key:    project.Key(name + ".base_url"),
				Value:  address.Redacted(),
				Source: account.BaseURLSource,
			})
		}
	}
	for _, warning := range p.UnknownSettings() {
		e.warnf("%s", warning)
	}
	if len(p.Ignored) > 0 {
		e.warnf("%s", project.IgnoredNotice(p.Ignored))
	}
	if e.flags.json {
		return printJSON(e, settings)
	}
	rows := [][]string{{"SETTING", "VALUE", "SOURCE"}}
	for _, s := range settings {
		rows = append(rows, []string{string(s.Key), cmp.Or(s.Value, "-"), p.Short(s.Source)})
	}
	e.table(rows)
	return nil
}
