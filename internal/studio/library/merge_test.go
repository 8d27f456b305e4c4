package library_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/studiotest"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Ana", "-c", "user.email=ana@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func TestPortraitsAndLooksAddedOnTwoBranchesMerge(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	picture := func(shade uint8) []string {
		return []string{studiotest.Write(t, t.TempDir(), "new.png", studiotest.PNG(shade))}
	}
	commit := func() {
		git(t, store.Root, "add", "--all")
		git(t, store.Root, "commit", "--message", "Work")
	}
	must(store.Add(library.Character, "bare", library.Change{}))
	studiotest.Write(t, store.Dir, "characters/odo/a-long-name-given-by-hand.png", studiotest.PNG(99))
	git(t, store.Root, "init", "--initial-branch", "main")
	commit()
	for i, branch := range []string{"ana", "bo"} {
		git(t, store.Root, "checkout", "-b", branch, "main")
		shade := uint8(40 + 10*i)
		for _, name := range []string{"odo", "ines-varga", "bare"} {
			must(store.Update(library.Character, name, library.Change{Images: picture(shade), Sheet: new(i == 0)}))
			must(store.Update(library.Character, name, library.Change{Look: branch, Outfit: new("a coat"), Images: picture(shade + 1)}))
			must(store.Update(library.Character, name, library.Change{Look: "gala", Outfit: new("a gown"), Images: picture(shade + 2)}))
		}
		commit()
	}
	git(t, store.Root, "merge", "--no-edit", "ana")

	odo := must(store.Get(library.Character, "odo"))
	if got := odo.Images(); len(got) != 4 || !strings.HasPrefix(bases(got), "portrait.png a-long-name-given-by-hand.png portrait-3-") {
		t.Errorf("after the merge: %s", got)
	}
	if len(odo.Looks()) != 3 || len(must(odo.Look("gala")).Images) != 2 || len(must(store.Get(library.Character, "bare")).Images()) != 2 {
		t.Errorf("the merge lost pictures or looks: %+v", odo.Looks())
	}
	if _, err := store.Update(library.Character, "odo", library.Change{Default: "portrait-3.png"}); err == nil {
		t.Error("a name that fits two pictures was taken")
	}
	later := must(store.Update(library.Character, "odo", library.Change{Images: picture(70)})).Images()
	if name := filepath.Base(later[4]); !strings.HasPrefix(name, "portrait-5-") {
		t.Errorf("the last picture is %s", name)
	}
}
