package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

// checkProject makes the checks that need the settings.
func (e *env) checkProject(ctx context.Context, limit seconds) []finding {
	p, err := e.project()
	if err != nil {
		return []finding{brokenBy("settings", err, "mend that; keys and providers can't be checked until then")}
	}
	ctx, cancel := limit.limit(ctx)
	defer cancel()
	servers := make(chan []finding, 1)
	go func() { servers <- e.checkServers(ctx, p) }()
	answers, models := askProviders(ctx, p)
	findings := slices.Concat(
		[]finding{checkSettings(p), checkPolicy(p), checkKeys(p)},
		answers, withoutRepeats(checkModels(p, models), answers), checkWorkflow(ctx, p), checkSetup(p), <-servers,
	)
	// A service may quote the key that it turns down.
	redactor, err := policy.New(policy.Config{Root: p.Root, Secrets: p.Secrets()})
	if err != nil {
		return []finding{brokenBy("settings", err, "work in another folder")}
	}
	findings = append(findings, e.checkSpeech(ctx, p, redactor.Environ))
	for i := range findings {
		findings[i].Detail = redactor.Redact(findings[i].Detail)
	}
	return findings
}

// withoutRepeats tells a failure once: what stops a provider stops its models too.
func withoutRepeats(findings, providers []finding) []finding {
	for i, f := range findings {
		first := slices.IndexFunc(providers, func(provider finding) bool { return provider.Detail == f.Detail })
		if f.Status == "fail" && first >= 0 {
			findings[i] = finding{Check: f.Check, Status: "skip", Detail: "not checked; see " + providers[first].Check + " above"}
		}
	}
	return findings
}

func checkSettings(p *project.Project) finding {
	if len(p.Ignored) > 0 {
		return doubt("settings", "this folder is not trusted, so rind ignores: "+strings.Join(p.Ignored, ", "),
			"read those files, then run `rind trust`")
	}
	if warnings := p.UnknownSettings(); len(warnings) > 0 {
		return doubt("settings", strings.Join(warnings, " "), "correct or remove them")
	}
	where := "project " + p.Info.ID + " in " + p.Root
	if p.Dir == "" {
		where = "no project in " + p.Root
	}
	return sound("settings", where+"; user folder "+p.Home)
}

func checkPolicy(p *project.Project) finding {
	var allow, deny, protect int
	for _, path := range p.TeamPaths("policy.json") {
		team, err := app.LoadTeam(path)
		if err != nil {
			return brokenBy("policy", err, "mend that; the agent won't start without the team's rules")
		}
		allow = allow + len(team.Allow)
		deny = deny + len(team.Deny)
		protect = protect + len(team.Protect)
	}
	detail := p.Get(project.Mode).Value + " mode"
	if allow+deny+protect > 0 {
		detail += fmt.Sprintf("; policy.json has %d allow, %d deny, %d protect", allow, deny, protect)
	}
	if allow > 0 && !p.Trusted {
		return doubt("policy", detail+"; allow rules are ignored, as this folder is not trusted", "read them, then run `rind trust`")
	}
	return sound("policy", detail)
}

func checkKeys(p *project.Project) finding {
	var keys []string
	for _, name := range p.ProviderNames() {
		account := p.Account(name)
		if account.Key == "" {
			continue
		}
		keys = append(keys, name+" from "+p.Short(account.KeySource))
		info, err := os.Stat(account.KeySource)
		if filepath.IsAbs(account.KeySource) && err == nil && info.Mode().Perm()&0o044 != 0 && runtime.GOOS != "windows" {
			return doubt("keys", "other users can read the key of "+name+" in "+account.KeySource,
				"chmod 600 "+plaintext.ShellWord(account.KeySource))
		}
	}
	return sound("keys", cmp.Or(strings.Join(keys, ", "), "none set"))
}

// askProviders asks each provider that is set up or in use for its models, which costs nothing.
func askProviders(ctx context.Context, p *project.Project) ([]finding, map[string][]string) {
	names := slices.DeleteFunc(p.ProviderNames(), func(name string) bool {
		account := p.Account(name)
		return account.Key == "" && account.BaseURL == "" && name != p.TextModel().Provider && name != p.ImageModel().Provider
	})
	findings := make([]finding, len(names))
	lists := make([][]string, len(names))
	var asking sync.WaitGroup
	for i, name := range names {
		asking.Go(func() { findings[i], lists[i] = askProvider(ctx, p, p.Account(name)) })
	}
	asking.Wait()
	models := map[string][]string{}
	for i, name := range names {
		models[name] = lists[i]
	}
	return findings, models
}

func askProvider(ctx context.Context, p *project.Project, account project.Account) (finding, []string) {
	name, at := account.Provider, ""
	reach := "check your network and proxy, or that the server is running"
	if address, err := url.Parse(account.BaseURL); err == nil && account.BaseURL != "" {
		at = " at " + address.Redacted()
		reach = "check that the server is running, and its address in " + p.Short(account.BaseURLSource)
	}
	if provider.IsComfy(account) {
		return askComfy(ctx, account, at), nil
	}
	models, err := provider.Models(ctx, account)
	failure, answered := errors.AsType[*llm.Error](err)
	switch {
	case err == nil:
		return sound(name, fmt.Sprintf("answers%s; models listed: %d", at, len(models))), models
	case ctx.Err() != nil:
		return broken(name, "no answer"+at+" in time", reach+"; --timeout waits longer"), nil
	case !answered:
		return brokenBy(name, err, reach), nil
	case failure.Kind == llm.BadKey:
		return broken(name, "rejected the key from "+cmp.Or(p.Short(account.KeySource), "nowhere")+": "+failure.Message,
			"replace it there, or run `rind project set-key "+name+"`"), nil
	case failure.Kind == llm.OutOfCredit:
		return broken(name, failure.Message, "add credit, or use another provider"), nil
	case failure.Status == http.StatusNotFound:
		return doubt(name, "answers"+at+", but has no list of models, so the key is untried",
			"check the address, then try `rind -p hello`"), nil
	case failure.Status != 0:
		return broken(name, fmt.Sprintf("answers%s with status %d: %s", at, failure.Status, failure.Message),
			"try again later, or use another provider"), nil
	}
	return broken(name, "no answer"+at+": "+failure.Message, reach), nil
}

func checkModels(p *project.Project, lists map[string][]string) []finding {
	check := func(name string, ref project.ModelRef, err error, setter string) finding {
		list := lists[ref.Provider]
		switch {
		case err != nil:
			return brokenBy(name, err, "run `rind setup`")
		// A list may have only a dated or tagged form of the name.
		case len(list) > 0 && !slices.ContainsFunc(list, func(id string) bool {
			return id == ref.Model || strings.HasPrefix(id, ref.Model+"-20") || id == ref.Model+":latest"
		}):
			return doubt(name,
				fmt.Sprintf("%s doesn't list %s; it has %s", ref.Provider, ref.Model, plaintext.Line(strings.Join(list, ", "), 80)),
				"pick one with `"+setter+" "+ref.Provider+":MODEL`")
		}
		return sound(name, ref.String())
	}
	_, err := provider.Text(p, p.TextModel(), "")
	findings := []finding{check("model", p.TextModel(), err, "rind model set")}
	if ref := p.ImageModel(); ref.Model != "" {
		_, _, err := provider.Image(p, ref, "")
		findings = append(findings, check("image model", ref, err, "rind config set image_model"))
	}
	return findings
}
