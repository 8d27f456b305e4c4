package policy_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
)

func TestAlways(t *testing.T) {
	p := newPolicy(t, policy.Config{Root: newProject(t)})
	for _, row := range []struct{ approved, shown, runs, asks string }{
		{"touch a", "bash(touch *)", "touch b\ncd src && touch c", "rm a\ntouch a && rm a\ntouch $(rm a)\ntouch .env\n./touch a\nPATH=. touch a\ntouch ~/x\ntimeout 1 touch ../x\ntouch $x"},
		{"touch ../x", "bash(touch *) outside the project too", "touch ../y\ntouch a", "rm ../x\ntouch ~/.ssh/config"},
		{"ls", "bash(ls *) when read-only", "ls -l src", "ls && rm a\nls | xargs rm\nls $(rm a)\nls > a\nenv rm a\nfind . -delete\nls /\nlsof"},
		{"find .", "bash(find *) when read-only", "find src -name x", "find . -delete\nfind . -exec touch {} +"},
		{"cat a", "bash(cat *) when read-only", "cat README.md", "cat .env\ncat ../notes.txt"},
		{"git status", "bash(git status *) when read-only", "git status -s\ngit --no-pager status", "git push\ngit -c a=b status"},
		{"git branch", "bash(git branch *) when read-only", "git branch -a", "git branch new"},
		{"rm a", "bash(rm *)", "rm -f b", "rm -r src\nrm $x\nrm .env\nrm .rind/policy.json"},
		{"cp a b", "bash(cp *)", "cp .rind/artifacts/x/a b", "cp a .git/hooks/pre-commit\ncp a .rind\ncp a .mcp.json"},
		{"sed -i s/a/b/ a", "bash(sed *)", "sed -i s/c/d/ a\nsed -n p .rind/project.json", "sed -i s/strict/trusted/ .rind/project.json"},
		{"tar --version", "bash(tar --version *) when read-only", "tar --version", "tar --version -xf a\ntar xf a"},
		{"go test ./... | grep ok", "bash(go test *), bash(grep *) when read-only", "go test | grep ok\nCGO_ENABLED=0 timeout 60 go test -v 2>&1", "go build\ngo test -exec sh\nGOFLAGS=-x go test"},
		{"npm run build", "bash(npm run build *)", "npm run build -- -v", "npm run deploy\nnpm publish"},
		{"python3 x.py", "bash(python3 x.py)", "python3 x.py", "python3 y.py\npython3 x.py --all\npython3 x.py; rm a"},
		{"sh -c 'ls *'", `bash(sh -c 'ls \*')`, "sh -c 'ls *'", "sh -c 'ls ; rm a'"},
		{"python3 x.py *", `bash(python3 x.py \*)`, "python3 x.py *", "python3 x.py a"},
		{"env ls", "bash(env ls)", "env ls", "env rm a\nenv ls -l"},
		{"python3 <<E¶1¶E", "bash(python3 <<E\n1\nE)", "python3 <<E¶1¶E", "python3 <<E¶2¶E"},
		{"ls > a", "bash(ls > a)", "ls > a", "ls > b"},
	} {
		grants := bash(t, p, each(row.approved)[0]).Grants
		if got := strings.Join(grants, ", "); got != row.shown {
			t.Errorf("%q grants %q, want %q", row.approved, got, row.shown)
		}
		expect(t, p, "run", row.runs, grants...)
		expect(t, p, "ask", row.asks, grants...)
	}
}

func TestCommandRules(t *testing.T) {
	root := newProject(t)
	allow := []string{"bash(go test *)", "run_command(grep *)", "bash(make lint)", "bash(cat /var/log/*)", "bash(> *.log)", "bash(sed *)", "bash(find *)", "bash(git *)"}
	p := newPolicy(t, policy.Config{Root: root, Allow: allow})
	expect(t, p, "run", "go test\ngo  'test' ./... | grep ok\nmake lint && go test > out.log\ncat /var/log/x\nsed -i s/a/b/ a\ngit branch new")
	expect(t, p, "ask", "go testify\ngo test | head\nmake lint all\ncat /var/log/x .env\ncat /var/log/../../etc/hostname\ngo test > ../out.log\nfind . -delete\ngrep x .env\nsed '1e id' a\ngit -c alias.x=!id x\ngit add .env")
	if got := bash(t, p, "go test | head -1 && go vet").Needs; got != "--allow 'bash(head *)' --allow 'bash(go vet *)'" {
		t.Errorf("needs %s", got)
	}

	p = newPolicy(t, policy.Config{Root: root, Mode: policy.Auto, Allow: allow})
	if v := bash(t, p, "go test | head"); v.Ruling != agent.Allow || v.Confined {
		t.Errorf("an allowed program and a reader: %+v", v)
	}
	p = newPolicy(t, policy.Config{Root: root, Allow: []string{"bash"}})
	expect(t, p, "run", "touch a; ls > b\npython3 x.py")
	expect(t, p, "ask", "x=rm; $x -rf src\necho rm -rf src | sh")
}

func TestDenyWinsInEveryMode(t *testing.T) {
	root := newProject(t)
	for _, mode := range []policy.Mode{policy.Strict, policy.Auto, policy.Trusted} {
		p := newPolicy(t, policy.Config{Root: root, Mode: mode, Allow: []string{"bash"}, Deny: []string{"bash(git push)", "run_command(curl *)", "bash(cat README*)", "Bash(npm publish:*)"}})
		expect(t, p, "block", "npm publish\nnpm publish --tag next")
		expect(t, p, "block", "git push\ngit push origin\nls && git  'push'\ngit -C src push\n/usr/bin/git push\nA=1 git push\nenv curl x\nsh -c 'curl'\necho $(curl x)\ncat READ*")
		expect(t, p, "run", "git pull\necho git push\ncurly")
		expect(t, p, "ask", "$x push\ngit $x")
	}
}

func TestJudge(t *testing.T) {
	root := newProject(t)
	cleared := "run"
	if _, err := sandbox.Status(); err != nil {
		cleared = "ask"
	}
	for _, row := range []struct {
		mode                  policy.Mode
		command, answer, want string
		asked                 int
	}{
		{policy.Auto, "cloc src", "AUTO", cleared, 1},
		{policy.Auto, "cloc src | head", " **auto**.\n", cleared, 1},
		{policy.Auto, "cloc src", "ASK", "ask", 1},
		{policy.Auto, "cloc src", "AUTO would be wrong", "ask", 1},
		{policy.Auto, "cloc src", "", "ask", 1},
		{policy.Auto, "cloc src", "fail", "ask", 2}, // a failure is not remembered
		{policy.Auto, "cloc src", "BLOCK", "block", 1},
		{policy.Strict, "cloc src", "AUTO", "ask", 0},
		{policy.Strict, "cloc src", "BLOCK", "ask", 0},
		{policy.Auto, "cloc src; touch a", "AUTO", "ask", 1},
		{policy.Auto, "python3.12 x.py", "AUTO", "ask", 1},
		{policy.Auto, "timeout 5 cloc", "AUTO", "ask", 1},
		{policy.Auto, "./run.sh", "AUTO", "ask", 1},
		{policy.Auto, "sh run.sh", "BLOCK", "block", 1},
		{policy.Auto, "cloc .env", "AUTO", "ask", 0},
		{policy.Auto, "cloc --in=/etc", "AUTO", "ask", 0},
		{policy.Auto, "ls", "BLOCK", "run", 0},
		{policy.Auto, "touch a", "BLOCK", "ask", 0},
		{policy.Trusted, "cloc src", "BLOCK", "run", 0},
	} {
		asked := 0
		p := newPolicy(t, policy.Config{Root: root, Mode: row.mode, Judge: func(_ context.Context, _ *agent.Call, _, prompt string) (string, error) {
			if asked++; row.answer == "fail" || !strings.Contains(prompt, row.command) {
				return "AUTO", errors.New("no answer")
			}
			return row.answer, nil
		}})
		bash(t, p, row.command)
		v := bash(t, p, row.command)
		if word(v) != row.want || asked != row.asked || v.Reason == policy.ViaJudge && !v.Confined {
			t.Errorf("%+v: got %+v after %d questions", row, v, asked)
		}
	}
}
