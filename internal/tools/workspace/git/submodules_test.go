package git_test

import "testing"

func withSubmodule(t *testing.T) repo {
	r := setup(t, "")
	r.sh(`git init -q lib; cd lib; for f in f g .env; do echo old > $f; done; git add .; git commit -m x; cd ..
		git submodule add ./lib lib; git commit -m lib`)
	return r
}

func TestChangesInsideASubmoduleAreShown(t *testing.T) {
	r := withSubmodule(t)
	r.expect(r.call("git_status", `{}`), "clean")
	r.sh(`cd lib; echo edited > f; echo other > g; echo hunter2 > .env; echo fresh > new`)
	r.expect(r.call("git_status", `{}`), " M lib/f (in a submodule)", "?? lib/new", "!clean")
	r.expect(r.call("git_diff", `{}`), "+++ b/lib/f", "+edited", "protected, so left out: lib/.env", "!hunter2")
	r.expect(r.call("git_diff", `{"path":"lib/f"}`), "+edited", "!+other")
	r.expect(r.call("git_diff", `{"path":"src"}`), "no changes")
	r.expect(r.call("git_diff", `{"ref":"HEAD"}`), "+edited", "+fresh", "!hunter2")
	r.expect(r.call("git_commit", `{"message":"m"}`), "nothing to commit", "in a submodule", "lib/f")
	r.sh(`cd lib; git add f`)
	r.expect(r.call("git_diff", `{"staged":true}`), "+edited", "!+other")
	r.sh(`cd lib; git commit -m y`)
	r.expect(r.call("git_diff", `{"ref":"HEAD"}`), "Subproject commit", "+edited")
}

func TestASubmodulesSettingsStartNoProgram(t *testing.T) {
	r := withSubmodule(t)
	r.sh(`cd lib; git config filter.x.clean "touch '$PWD/../ran'; cat"; echo '* filter=x' > .gitattributes; echo new > f`)
	r.expect(r.call("git_status", `{}`), " M lib/f")
	r.expect(r.call("git_diff", `{"ref":"HEAD"}`), "+new")
	r.sh(`test ! -e ran`)
}
