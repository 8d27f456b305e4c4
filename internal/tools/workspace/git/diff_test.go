package git_test

import (
	"os"
	"regexp"
	"testing"
)

func TestOneDiffShowsEverything(t *testing.T) {
	r := setup(t, "src")
	r.sh(`seq 50 > src/long; echo old > src/c; git add .; git commit -qm long; echo outer > a; cd src
		echo staged > b; git add b; echo unstaged > c; mv long moved; mkdir new; echo fresh > new/f; : > empty
		echo secret > .env; echo secret > new/tls.key`)
	const state = "find .git -type f | sort | xargs cksum"
	before := r.sh(state)
	r.expect(r.call("git_diff", `{"ref":"HEAD"}`), "+staged", "+unstaged", "+fresh", "rename to src/moved", "b/src/empty",
		"!secret", "!outer", "left out: .env", "left out: new/tls.key")
	r.expect(r.call("git_diff", `{"ref":"HEAD","path":"new"}`), "+fresh", "!staged")
	r.expect(r.call("git_diff", `{"ref":"HEAD~1","staged":true}`), "+staged", "+50", "!unstaged")
	if r.sh(state) != before {
		t.Error("a diff changed the repository")
	}
	r.sh("git add .; git commit -qm all; echo later > src/b")
	for _, ref := range []string{"HEAD~1..HEAD", "HEAD~1...main"} {
		r.expect(r.call("git_diff", `{"ref":"`+ref+`"}`), "+fresh", "!later", "!secret")
	}
	for _, ref := range []string{"--output=made", "HEAD..--output=made", "HEAD:src/.env", "HEAD:src", "^HEAD", "nowhere"} {
		r.expect(r.call("git_diff", `{"ref":"`+ref+`"}`), "error: ", "no commit")
	}
	r.expect(r.sh("ls . src"), "!made")
	r.sh("rm -rf .git; git init -q")
	r.expect(r.call("git_diff", `{"ref":"HEAD"}`), "+later", "!secret")
}

func TestALongDiffIsSavedRedacted(t *testing.T) {
	r := setup(t, "")
	r.git = r.git.SavingIn(t.TempDir())
	r.sh("seq 1 100000 > a; echo sk-$(seq -s '' 10 30) >> a")
	named := regexp.MustCompile(`the rest in (.+), from offset`).FindStringSubmatch(r.call("git_diff", "{}"))
	if named == nil {
		t.Fatal("no file is named")
	}
	saved, err := os.ReadFile(named[1])
	if err != nil {
		t.Fatal(err)
	}
	r.expect(string(saved), "+1\n", "+100000\n", "!sk-1011")
}

func TestACommitSaysWhatItLeftOut(t *testing.T) {
	r := setup(t, "")
	r.sh("echo 1 > a; echo 1 > x; echo 1 > src/b; git add src/b; echo 1 > new; echo 1 > .env")
	r.expect(r.call("git_commit", `{"message":"m","paths":["a"]}`),
		"[untracked, so left out: new]", "[unstaged, so left out: x]", "not committed: src/b]", "[protected, so left out: .env]")
}
