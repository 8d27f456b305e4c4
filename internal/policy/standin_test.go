package policy_test

import (
	"slices"
	"testing"

	"github.com/rind/rind/internal/policy"
)

func TestAStandInKeyIsNoSecret(t *testing.T) {
	for _, key := range []string{"lm-studio", "sk-no-key-required", "not-needed", "YOUR_API_KEY", "token-abc123"} {
		t.Setenv("MODELS", "/opt/"+key)
		p := newPolicy(t, policy.Config{Secrets: []string{key}})
		if text := "start " + key + " first"; p.Redact(text) != text {
			t.Errorf("%q became %q", text, p.Redact(text))
		}
		if !slices.Contains(p.Environ(), "MODELS=/opt/"+key) {
			t.Errorf("a variable that holds %q was removed", key)
		}
	}
}

func TestPathOutlivesAKeyThatNamesOneOfItsFolders(t *testing.T) {
	t.Setenv("PATH", "/opt/lm-studio-x7/bin")
	p := newPolicy(t, policy.Config{Secrets: []string{"lm-studio-x7"}})
	if !slices.Contains(p.Environ(), "PATH=/opt/lm-studio-x7/bin") {
		t.Error("PATH was removed")
	}
	if !policy.HasPlaceholder(p.Redact("lm-studio-x7")) {
		t.Error("a key with a word of its own was not redacted")
	}
}
