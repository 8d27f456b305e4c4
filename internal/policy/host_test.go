package policy_test

import (
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

func TestHostRules(t *testing.T) {
	p := newPolicy(t, policy.Config{
		Root:  newProject(t),
		Allow: []string{"web_fetch(Docs.Example.test.)", "web_fetch(*.wiki.test)", "web_fetch(bücher.test)", "*(docs/**)"},
		Deny:  []string{"web_fetch(domain:bad.wiki.test)", "web_fetch(127.0.0.2)"},
	})
	for host, want := range map[string]agent.Ruling{
		"docs.example.test": agent.Allow, "a.b.wiki.test": agent.Allow, "xn--bcher-kva.test": agent.Allow, "granted.test": agent.Allow,
		"wiki.test": agent.Ask, "docs.example.test.other.test": agent.Ask, "d\u043ecs.example.test": agent.Ask, "::1": agent.Ask,
		"BAD.wiki.test.": agent.Block, "ｂａｄ。wiki.test": agent.Block, "b\u00adad.wiki.test": agent.Block,
		"bad.wiki.test..":  agent.Block,
		"::ffff:127.0.0.2": agent.Block, "0x7f.2": agent.Block, "2130706434": agent.Block, "*.test": agent.Block, "": agent.Block,
	} {
		for _, mode := range []policy.Mode{policy.Strict, policy.Auto, policy.Trusted} {
			if err := p.SetMode(mode); err != nil {
				t.Fatal(err)
			}
			if mode == policy.Trusted && want == agent.Ask {
				want = agent.Allow
			}
			got := gate(t, p, "web_fetch", agent.Action{Effect: policy.Fetch, Host: host}, "web_fetch(granted.test)")
			if got.Ruling != want || got.AskOnce != (want == agent.Ask) {
				t.Errorf("%q in %s: got %+v, want ruling %d", host, mode, got, want)
			}
		}
	}
	if got := gate(t, p, "read_file", on(policy.Read, "a")); got.Ruling != agent.Allow {
		t.Errorf("a host rule reached a file: %+v", got)
	}
}

func TestAHostRuleThatWouldCoverNothingIsAnError(t *testing.T) {
	for _, host := range []string{"https://a.test", "a.test/docs", "localhost:3000", "a*.test"} {
		rule := "web_fetch(" + host + ")"
		if _, err := policy.New(policy.Config{Root: t.TempDir(), Deny: []string{rule}}); err == nil {
			t.Errorf("%s was taken", rule)
		}
	}
}
