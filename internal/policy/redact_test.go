package policy_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rind/rind/internal/policy"
)

func noise(seed byte, length int) string {
	data := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return base64.StdEncoding.EncodeToString(data)[:length]
}

func TestRedactTokensAtEveryOffset(t *testing.T) {
	p := newPolicy(t, policy.Config{Secrets: []string{"key.from/config", "ollama"}})
	body := strings.NewReplacer("+", "x", "/", "y").Replace(noise(1, 40))
	for _, secret := range []string{"key.from/config", "sk-" + body, "sk-ant-api03-" + body, "AIza" + body[:35], "ghp_" + body, "AKIA" + strings.ToUpper(body[:16])} {
		for pad := range 45 {
			for _, frame := range []string{"KEY=%s\n", "-%s", `"a\n%s\n"`, "Bearer %s, then", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa %s"} {
				text := strings.Repeat(" ", pad) + fmt.Sprintf(frame, secret)
				if got, want := p.Redact(text), strings.Replace(text, secret, p.Redact("key.from/config"), 1); got != want || !policy.HasPlaceholder(got) {
					t.Fatalf("%q became %q", text, got)
				}
			}
		}
	}
	for _, text := range []string{"ollama", "task-" + body, "sk-learn-model-selection-guide", "ASIAN_MARKETS_OPENING_HOURS", "sha256:" + body, "a PRIVATE KEY is " + noise(2, 64), "[REDACTED]"} {
		if got := p.Redact(text); got != text || policy.HasPlaceholder(got) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactPrivateKeys(t *testing.T) {
	p := newPolicy(t, policy.Config{})
	for _, kind := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		for _, body := range [][]string{{noise(3, 64), noise(4, 64), noise(5, 10) + "=="}, {noise(6, 32), noise(7, 32)}, {"shortBody123"}} {
			lines := append(append([]string{"before", "-----BEGIN " + kind + "-----"}, body...), "-----END "+kind+"-----", "after")
			encoded, _ := json.Marshal(strings.Join(lines, "\n"))
			texts := []string{strings.Join(lines, "\r\n"), strings.Join(lines, "\n+"), strings.Join(lines, "\n  12\t"), string(encoded)}
			if len(body) == 3 {
				texts = append(texts, strings.Join(lines[:4], "\n"), strings.Join(lines[2:], "\n"))
			}
			for _, text := range texts {
				got := p.Redact(text)
				for _, line := range body {
					if strings.Contains(got, line[:8]) {
						t.Errorf("%q shows the key", got)
					}
				}
				if strings.Count(got, "\n") != strings.Count(text, "\n") || json.Valid([]byte(got)) != json.Valid([]byte(text)) || p.Redact(got) != got {
					t.Errorf("%q became %q", text, got)
				}
			}
		}
	}
	code := "const begin = \"-----BEGIN PRIVATE KEY-----\"\nfunc parseEncryptedPrivateKeyBlock() {}\nconst end = \"-----END PRIVATE KEY-----\"\n"
	if got := p.Redact(code); got != code {
		t.Errorf("code that names the markers became %q", got)
	}
}

func BenchmarkRedactNothing(b *testing.B) {
	p := newPolicy(b, policy.Config{Secrets: []string{noise(1, 40), noise(2, 40)}})
	text := strings.Repeat("\tif err := conversation.record(entry); err != nil { // keep the transcript\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		p.Redact(text)
	}
}
