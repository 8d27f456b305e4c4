// Package treetest makes scratch projects for the tests of the workspace tools.
package treetest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/policy"
)

// Files is the content of files, by their paths with slashes.
type Files map[string]string

// A Tree is a scratch project. Its methods fail the test on any error.
type Tree struct {
	Policy *policy.Policy
	// Root is the project's folder; State and Outside are empty folders beside it.
	Root, State, Outside string
	t                    testing.TB
}

// New makes a project that holds the files. The user's own git settings are kept out.
func New(t testing.TB, files Files) *Tree {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	tree := &Tree{Root: filepath.Join(base, "project"), State: filepath.Join(base, "state"), Outside: filepath.Join(base, "home"), t: t}
	tree.Must(err)
	tree.Must(os.Mkdir(tree.Root, 0o755))
	tree.Must(os.Mkdir(tree.Outside, 0o755))
	t.Setenv("HOME", tree.Outside)
	t.Setenv("USERPROFILE", tree.Outside)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(tree.Outside, ".gitconfig"))
	tree.Policy, err = policy.New(policy.Config{Root: tree.Root})
	tree.Must(err)
	for name, text := range files {
		tree.Write(name, text)
	}
	return tree
}

// Must fails the test if err is set.
func (tree *Tree) Must(err error) {
	tree.t.Helper()
	if err != nil {
		tree.t.Fatal(err)
	}
}

// Path returns the absolute path of a name, which may lead out with "..".
func (tree *Tree) Path(name string) string { return filepath.Join(tree.Root, name) }

// Write saves a file as its user would.
func (tree *Tree) Write(name, text string) {
	tree.t.Helper()
	tree.Must(os.MkdirAll(filepath.Dir(tree.Path(name)), 0o755))
	tree.Must(os.WriteFile(tree.Path(name), []byte(text), 0o644))
}

// Expect fails the test unless a file holds exactly want.
func (tree *Tree) Expect(name, want string) {
	tree.t.Helper()
	data, err := os.ReadFile(tree.Path(name))
	tree.Must(err)
	if string(data) != want {
		tree.t.Fatalf("%s holds %q, want %q", name, data, want)
	}
}

// Snapshot returns every file's mode and content, and every folder, except git's.
func (tree *Tree) Snapshot() Files {
	tree.t.Helper()
	files := Files{}
	tree.Must(fs.WalkDir(os.DirFS(tree.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(tree.Path(name))
		}
		files[name] = info.Mode().String() + " " + string(data)
		return err
	}))
	return files
}

// Git runs git in the project and returns its output.
func (tree *Tree) Git(args ...string) string {
	tree.t.Helper()
	var stderr strings.Builder
	command := exec.Command("git", args...)
	command.Dir, command.Stderr = tree.Root, &stderr
	out, err := command.Output()
	if err != nil {
		tree.t.Fatalf("git %v: %v: %s", args, err, &stderr)
	}
	return string(out)
}

// Args encodes a tool's arguments from names and values in turn.
func Args(pairs ...string) string {
	args := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i]] = pairs[i+1]
	}
	data, _ := json.Marshal(args) // strings always encode
	return string(data)
}

// Holds fails the test unless text contains every part, and none of those that start with !.
func Holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, banned := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == banned {
			t.Fatalf("want %q of:\n%.3000s", part, text)
		}
	}
}

// GoSource returns a policy for the installed Go's source tree, which must only be read.
func GoSource(t testing.TB) *policy.Policy {
	t.Helper()
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	p, err := policy.New(policy.Config{Root: filepath.Join(strings.TrimSpace(string(out)), "src")})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Large makes a project of count small Go files, 50 to a folder.
func Large(t testing.TB, count int) *Tree {
	t.Helper()
	tree := New(t, Files{".gitignore": "*.log\n/build/\nnode_modules/\n"})
	for i := range count {
		tree.Write(fmt.Sprintf("area%d/pkg%d/file%d.go", i/2500, i/50, i),
			fmt.Sprintf("package pkg\n\ntype Widget%d struct{}\n\nfunc NewWidget%[1]d() {}\n\nfunc helper%[1]d() {}\n", i))
	}
	return tree
}

// Growth reports how many times more time and allocation a job takes on the
// large input than on the small one.
func Growth[T any](b *testing.B, small, large T, job func(T)) {
	measure := func(input T) (elapsed, allocated float64) {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		began := time.Now()
		job(input)
		elapsed = time.Since(began).Seconds()
		runtime.ReadMemStats(&after)
		return elapsed, float64(after.TotalAlloc - before.TotalAlloc)
	}
	var times, memory, largeTimes []float64
	for b.Loop() {
		smallTime, smallMemory := measure(small)
		largeTime, largeMemory := measure(large)
		times = append(times, largeTime/smallTime)
		memory = append(memory, largeMemory/smallMemory)
		largeTimes = append(largeTimes, largeTime)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(Median(times), "time-growth")
	b.ReportMetric(Median(memory), "memory-growth")
	b.ReportMetric(1000*Median(largeTimes), "large-ms")
}

// Median sorts the values and returns the middle one.
func Median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
