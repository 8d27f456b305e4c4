package policy

import (
	"os"
	"slices"
	"strings"
)

// Environ returns rind's environment without provider keys, for the programs that it starts.
func (p *Policy) Environ() []string {
	var kept []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if !p.holdsKey(name, value) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (p *Policy) holdsKey(name, value string) bool {
	switch strings.ToUpper(name) {
	case "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
		"GEMINI_API_KEY", "GOOGLE_API_KEY", "OPENROUTER_API_KEY":
		return true
	case "PATH", "HOME": // commands need these, and a folder's name is no secret
		return false
	}
	for _, secret := range p.secrets {
		if strings.Contains(value, secret) {
			return true
		}
	}
	return false
}

// CommandEnviron is [Policy.Environ] for a command that has no one at a
// terminal. It leaves out the variables that would make the shell read the
// command differently from the parser that judged it.
func (p *Policy) CommandEnviron() []string {
	dropped := []string{"BASH_ENV", "ENV", "CDPATH", "GLOBIGNORE", "SHELLOPTS", "BASHOPTS", "POSIXLY_CORRECT", "GPG_TTY"}
	env := slices.DeleteFunc(p.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "BASH_FUNC_") || slices.Contains(dropped, name)
	})
	return append(env, "PWD="+p.root, "TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat",
		"EDITOR=false", "VISUAL=false", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
		"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "SSH_ASKPASS_REQUIRE=never", "DEBIAN_FRONTEND=noninteractive")
}
