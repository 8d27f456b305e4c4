package git_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/git"
	"github.com/rind/rind/llm"
)

type repo struct {
	*testing.T
	dir string
	git *git.Git
}

// setup makes a repository with one commit. The project is its folder sub.
func setup(t *testing.T, sub string) repo {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := repo{T: t, dir: t.TempDir()}
	r.sh(`git init -qb main; git config --global user.name Tester; git config --global user.email t@example.com
		mkdir src; for f in a .env src/b src/.env '[x]' x; do echo old > "$f"; done; git add .; git commit -m first`)
	p, err := policy.New(policy.Config{Root: filepath.Join(r.dir, sub)})
	if err != nil {
		t.Fatal(err)
	}
	r.git = git.New(p)
	return r
}

func (r repo) sh(script string) string {
	r.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// call returns the tool's diff and answer, or its error.
func (r repo) call(name, arguments string) string {
	for _, tool := range r.git.Tools() {
		if tool.Name != name {
			continue
		}
		action, err := tool.Plan(r.Context(), &agent.Call{ToolCall: llm.ToolCall{Name: name, Arguments: json.RawMessage(arguments)}})
		if err != nil {
			return "error: " + err.Error()
		}
		result, err := action.Do(r.Context())
		if err != nil {
			return "error: " + err.Error()
		}
		return action.Diff + result.Content
	}
	return "no such tool"
}

// expect wants each of the texts in got, but not those that start with "!".
func (r repo) expect(got string, texts ...string) {
	r.Helper()
	for _, text := range texts {
		if bare, absent := strings.CutPrefix(text, "!"); strings.Contains(got, bare) == absent {
			r.Errorf("want %q in:\n%s", text, got)
		}
	}
}

func TestStatusAndDiff(t *testing.T) {
	r := setup(t, "")
	r.expect(r.git.Summary(t.Context()), "main, clean")
	r.sh("echo staged > a; echo secret > .env; git add .; echo unstaged > src/b; echo secret > src/.env; echo new > 日本.txt")
	r.expect(r.git.Summary(t.Context()), "main, 5 changed")
	r.expect(r.call("git_status", "{}"), "## main", "M  a\n", " M src/b\n", "?? 日本.txt", ".env (protected)")
	r.expect(r.call("git_diff", "{}"), "+unstaged", "!+staged", "!secret", "left out: src/.env", "not shown: 日本.txt")
	r.expect(r.call("git_diff", `{"staged":true}`), "+staged", "!unstaged", "!secret", "left out: .env")
	r.expect(r.call("git_diff", `{"path":"src"}`), "+unstaged", "!secret")
	r.expect(r.call("git_diff", `{"path":".env"}`), "error: .env is protected")
	for _, path := range []string{"*env", ":(glob)**", "--output=a"} {
		r.expect(r.call("git_diff", `{"path":"`+path+`"}`), "no changes")
	}
	r.sh("seq 1 100000 > a")
	r.expect(r.call("git_diff", "{}"), "+1\n", "bytes left out", "!+100000")
}

func TestProjectInsideARepository(t *testing.T) {
	r := setup(t, "src")
	r.sh("echo outer > a; echo inner > src/b; echo secret > src/.env")
	r.expect(r.call("git_status", "{}"), " M b\n", "! a\n")
	r.expect(r.call("git_diff", "{}"), "+inner", "!outer", "!secret")
	r.expect(r.call("git_commit", `{"message":"inner"}`), "+inner", "!outer")
	r.expect(r.sh("git status --short"), " M a", " M src/.env", "!src/b")
}

func TestNoRepository(t *testing.T) {
	r := setup(t, "")
	if err := os.RemoveAll(filepath.Join(r.dir, ".git")); err != nil {
		t.Fatal(err)
	}
	r.expect(r.call("git_status", "{}"), "error: git: not a git repository")
	if got := r.git.Summary(t.Context()); got != "" {
		t.Errorf("summary %q", got)
	}
	r.sh("git init -q")
	r.expect(r.call("git_commit", `{"message":"the very first"}`), "+old", "root-commit")
	r.expect(r.sh("git ls-files"), "src/b", "!.env")
}

func TestCommit(t *testing.T) {
	r := setup(t, "")
	r.expect(r.call("git_commit", `{"message":"m"}`), "nothing to commit")
	r.expect(r.call("git_commit", `{"message":" "}`), "message is empty")

	r.sh("echo named > '[x]'; echo other > x; echo staged > a; git add a; echo later >> a; ln -s x link")
	r.expect(r.call("git_commit", `{"message":"--amend $(id)","paths":["[x]","link"]}`), "+named", "!other", "!+staged")
	r.expect(r.sh("git show --stat"), "Tester", "--amend $(id)", "[x]", "link", "2 files changed")
	r.expect(r.call("git_commit", `{"message":"index"}`), "+staged", "!later")
	r.expect(r.sh("git show"), "+staged", "!later", "!other")

	r.sh("echo secret > .env; echo secret > src/tls.key; echo fresh > src/c; rm src/b")
	r.expect(r.call("git_commit", `{"message":"m","paths":[".env"]}`), "error: .env is protected")
	r.expect(r.call("git_commit", `{"message":"all"}`), "+fresh", "-old", "!secret", "left out: .env, src/tls.key")
	if got := r.sh("git status --short"); got != " M .env\n?? src/tls.key\n" {
		t.Errorf("left over:\n%s", got)
	}
	r.sh("echo again > a; git add .env a")
	r.expect(r.call("git_commit", `{"message":"m"}`), "error: .env is staged but protected")
	r.expect(r.call("git_commit", `{"message":"m","paths":["."]}`), "+again")
	r.expect(r.sh("git log -p"), "!secret")
}

func TestACommitsDiffShowsRenamesModesAndBinaries(t *testing.T) {
	for _, stage := range []string{"", "git add -A"} {
		r := setup(t, "src")
		r.sh(`git config diff.renames false; seq 50 > src/long; git add .; git commit -qm long
			mv src/long src/moved; echo 51 >> src/moved; chmod +x src/b; printf 'a\0b' > src/pic; ln -s b src/link
			` + stage)
		const state = "find .git -type f | sort | xargs cksum"
		before := r.sh(state)
		tools := r.git.Tools()
		commit := tools[slices.IndexFunc(tools, func(tool agent.Tool) bool { return tool.Name == "git_commit" })]
		action, err := commit.Plan(t.Context(), &agent.Call{ToolCall: llm.ToolCall{Arguments: json.RawMessage(`{"message":"m"}`)}})
		if err != nil {
			t.Fatal(err)
		}
		r.expect(action.Diff, "rename from src/long\nrename to src/moved", "+51", "!+25", "new mode 100755",
			"b/src/pic differ", "new file mode 120000")
		r.expect(action.Summary, "Commit 4 files")
		if r.sh(state) != before {
			t.Error("the preview changed the repository")
		}
	}
}

func TestTheFirstCommitHasADiff(t *testing.T) {
	r := setup(t, "")
	r.sh("rm -rf .git; git init -q; head -c 300000 /dev/zero > big")
	r.expect(r.call("git_commit", `{"message":"m"}`), "+++ b/src/b", "+old", "[300000 bytes, not shown]")
}

func TestARefusingHookLeavesTheIndexAsItWas(t *testing.T) {
	r := setup(t, "")
	t.Setenv("OPENAI_API_KEY", "inherited")
	r.sh(`printf '#!/bin/sh\necho lint says no $OPENAI_API_KEY; exit 1\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; echo new > c; echo new > a`)
	before := r.sh("git status --short")
	r.expect(r.call("git_commit", `{"message":"m"}`), "error: git commit", "lint says no", "!inherited")
	if after := r.sh("git status --short"); after != before {
		t.Errorf("was\n%sis\n%s", before, after)
	}
}

func TestReadingStartsNoProgramOfTheRepository(t *testing.T) {
	for name, arm := range map[string]string{
		"fsmonitor": `git config core.fsmonitor "$run"`,
		"external":  `git config diff.external "$run"`,
		"textconv":  `git config diff.x.textconv "$run"; echo '* diff=x' > .gitattributes`,
		"filter":    `git config 'filter.x=y.clean' "$run"; git config 'filter.x=y.required' true; echo '* filter=x=y' > .git/info/attributes`,
		"included":  `git config -f .git/more filter.x.clean "$run"; git config include.path more; echo '* filter=x' > .gitattributes`,
		"hook":      `cp "$run" .git/hooks/post-index-change`,
		"submodule": `git init -q sub; cd sub; echo 1 > f; git add f; git commit -m x; cd ..; git add sub; cd sub; git config filter.x.clean "$run"; echo '* filter=x' > .gitattributes; touch -t 200001010000 f`,
	} {
		t.Run(name, func(t *testing.T) {
			r := setup(t, "")
			r.sh(`run=$HOME/run; printf '#!/bin/sh\ntouch ~/ran; echo new\n' > "$run"; chmod +x "$run"; echo new > a; touch -t 200001010000 x; ` + arm)
			r.expect(r.call("git_status", "{}"), " M a")
			r.expect(r.call("git_diff", "{}"), "+new")
			r.expect(r.git.Summary(t.Context()), "changed")
			r.expect(r.sh("ls ~"), "!ran")
			r.expect(r.sh("git status; git diff; ls ~"), "ran") // plain git does start it
		})
	}
}
