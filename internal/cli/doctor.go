package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/highlight"
	"github.com/rind/rind/internal/plain"
	"github.com/rind/rind/internal/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/provider"
	"github.com/rind/rind/llm"
)

// A finding is the outcome of one check. A warning means that rind works, with something missing.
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
		Use: "doctor", Short: "Check settings, keys, providers, git, the sandbox and the terminal",
		Example: "  rind doctor\n  rind doctor --model ollama:qwen3:8b", Args: noStrayWords,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := slices.Concat(e.checkProject(cmd.Context(), limit), []finding{checkGit(cmd.Context(), e.dir), checkShell(), checkSandbox(), e.checkTerminal()})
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
	cmd.Flags().BoolVar(&e.flags.json, "json", false, "print JSON")
	cmd.Flags().Var(&limit, "timeout", "wait `SECONDS` for the providers")
	return cmd
}

func (e *env) showFindings(findings []finding) error {
	if e.flags.json {
		return printJSON(e, findings)
	}
	theme, width := highlight.For(e.out), 0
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

// checkProject makes the checks that need the settings.
func (e *env) checkProject(ctx context.Context, limit seconds) []finding {
	p, err := e.project()
	if err != nil {
		return []finding{brokenBy("settings", err, "mend that; keys and providers can't be checked until then")}
	}
	ctx, cancel := limit.limit(ctx)
	defer cancel()
	answers, models := askProviders(ctx, p)
	findings := slices.Concat([]finding{checkSettings(p), checkPolicy(p), checkKeys(p)}, answers, checkModels(p, models))
	// A service may quote the key that it turns down.
	redactor, err := policy.New(policy.Config{Root: p.Root, Secrets: p.Secrets()})
	if err != nil {
		return []finding{brokenBy("settings", err, "work in another folder")}
	}
	for i := range findings {
		findings[i].Detail = redactor.Redact(findings[i].Detail)
	}
	return findings
}

func checkSettings(p *project.Project) finding {
	if len(p.Ignored) > 0 {
		return doubt("settings", "this folder is not trusted, so rind ignores: "+strings.Join(p.Ignored, ", "), "read those files, then run `rind trust`")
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
		team, err := policy.LoadTeam(path)
		if err != nil {
			return brokenBy("policy", err, "mend that; the agent won't start without the team's rules")
		}
		allow, deny, protect = allow+len(team.Allow), deny+len(team.Deny), protect+len(team.Protect)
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
			return doubt("keys", "other users can read the key of "+name+" in "+account.KeySource, "chmod 600 "+shellWord(account.KeySource))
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
	findings, lists := make([]finding, len(names)), make([][]string, len(names))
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
	models, err := app.ListModels(ctx, account)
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
		return doubt(name, "answers"+at+", but has no list of models, so the key is untried", "check the address, then try `rind -p hello`"), nil
	case failure.Status != 0:
		return broken(name, fmt.Sprintf("answers%s with status %d: %s", at, failure.Status, failure.Message), "try again later, or use another provider"), nil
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
			return doubt(name, fmt.Sprintf("%s doesn't list %s; it has %s", ref.Provider, ref.Model, plaintext.Line(strings.Join(list, ", "), 80)),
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

func checkGit(ctx context.Context, dir string) finding {
	git := func(args ...string) (string, error) {
		out, err := exec.CommandContext(ctx, "git", args...).Output()
		return strings.TrimSpace(string(out)), err
	}
	version, err := git("version")
	var major, minor int
	_, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor) // what can't be read counts as too old
	version = strings.TrimPrefix(version, "git ")
	switch {
	case err != nil:
		return doubt("git", "not found, so the git tools won't work", "install git 2.31 or later and put it on PATH")
	case major*1000+minor < 2031:
		return doubt("git", version+" is too old for the git tools", "install git 2.31 or later")
	}
	identity, err := git("-C", dir, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return doubt("git", version+", with no identity to commit as", "set user.name and user.email with `git config --global`")
	}
	return sound("git", version+", commits as "+identity[:strings.LastIndexByte(identity, '>')+1])
}

func checkShell() finding {
	path, err := exec.LookPath(policy.Shell())
	switch {
	case err != nil:
		return broken("shell", "neither bash nor sh is on PATH, so no command can run", "install bash; on Windows it comes with Git for Windows")
	case policy.Shell() == "sh":
		return doubt("shell", path+", though models write for bash", "install bash and put it on PATH")
	}
	return sound("shell", path)
}

// checkSandbox starts a confined program, since a container may refuse what the kernel offers.
func checkSandbox() finding {
	kind, err := sandbox.Status()
	if err != nil {
		return doubt("sandbox", "none: "+err.Error()+"; only the parser can clear a command", "use Linux 6.2 or later with Landlock on, or stay in strict mode")
	}
	trial := exec.Command("/bin/sh", "-c", ":")
	if err = sandbox.Start(trial, sandbox.Rules{Read: []string{"/"}}); err == nil {
		err = trial.Wait()
	}
	if err != nil {
		return broken("sandbox", kind+" can't start a program: "+err.Error(), "let the container use Landlock and seccomp, or stay in strict mode")
	}
	return sound("sandbox", kind+"; commands judged read-only can't write or use the network")
}

func (e *env) checkTerminal() finding {
	out, ok := e.out.(*os.File)
	if !ok || !plain.IsTerminal(e.in) || !plain.IsTerminal(out) {
		return sound("terminal", "none; without one, a call that needs consent is refused")
	}
	name := cmp.Or(os.Getenv("TERM"), "unnamed")
	width, height, _ := term.GetSize(int(out.Fd())) // zero if it won't say
	detail := fmt.Sprintf("%s, %dx%d", name, width, height)
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))
	switch {
	case name == "dumb":
		return doubt("terminal", detail+", so only plain mode works", "set TERM to your terminal's name, such as xterm-256color")
	case runtime.GOOS != "windows" && !strings.Contains(strings.ToLower(locale), "utf"):
		return doubt("terminal", detail+", and the locale is not UTF-8", "set LANG to one that is, such as C.UTF-8")
	}
	return sound("terminal", detail)
}
