package provider

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/voice"
	"github.com/rind/rind/internal/studio/voice/program"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/openai"
)

// Speech returns the speech model that a value of the setting names. It sends
// no request. Programs run with the environment that environ gives.
func Speech(p *project.Project, setting string, environ func() []string) (voice.Model, error) {
	ref, err := project.ParseSpeechModel(setting)
	if err != nil {
		return voice.Model{}, err
	}
	var local program.Program
	switch ref.Provider {
	case project.NoSpeech:
		return voice.Model{}, voice.ErrNone
	case project.SystemSpeech:
		local, err = program.System(environ)
	case project.Piper:
		local, err = program.Piper(piperPath(p, ref.Model), environ)
	default:
		return speechService(p, ref)
	}
	if err != nil {
		return voice.Model{}, err
	}
	return voice.OfProgram(local), nil
}

// piperPath starts a relative path at the project's root. A shell leaves the ~ in "piper:~/voices" alone.
func piperPath(p *project.Project, path string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok && err == nil {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Root, path)
}

func speechService(p *project.Project, ref project.ModelRef) (voice.Model, error) {
	s, err := lookUp(p, ref, "")
	if err != nil {
		return voice.Model{}, err
	}
	price := cmp.Or(givenPrice(p, ref.String()), catalog.SpeechPrice(ref.Provider, ref.Model))
	switch s.API {
	case "anthropic":
		return voice.Model{}, fmt.Errorf("%s has no speech models; use gemini, openrouter, piper or a local server", ref.Provider)
	case "gemini":
		return voice.Model{SpeechModel: gemini.NewSpeech(s.config), Family: "gemini", Price: price}, nil
	}
	// A local server that wants a key may be a gateway to one that charges.
	free := price == nil && s.Key == "" && len(s.Headers) == 0 && onThisMachine(s.config.BaseURL)
	return voice.Model{SpeechModel: openai.NewSpeech(s.config), Family: ref.String(), Price: price, Free: free}, nil
}

func onThisMachine(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
