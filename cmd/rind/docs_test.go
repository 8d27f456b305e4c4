package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// readAll returns the files that match patterns from the repository's root, by path.
func readAll(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("../..", pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files[path] = string(data)
		}
	}
	return files
}

func fenced(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// A page's sh blocks are run in order. Its shell blocks install, serve or reach
// other hosts, so there only rind's commands and flags are checked.
func TestTheDocsCommandsRun(t *testing.T) {
	for path, page := range readAll(t, "README.md", "docs/*.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			b := newBox(t, llmtest.Script{Default: func(llmtest.Request) llmtest.Step { return llmtest.Say("Done.") }})
			if filepath.Base(path) != "README.md" {
				b.run("init")
			}
			b.write("mei.png", string(llmtest.PNG(8, 8, "mei")))
			b.write("wang.jpg", string(llmtest.PNG(8, 8, "wang")))
			b.write("posts.csv", "intent\nA crab\n")
			scripts := fenced(page, "sh")
			for line := range strings.Lines(strings.Join(fenced(page, "shell"), "")) {
				if command, _, _ := strings.Cut(strings.TrimSpace(line), " -- "); strings.HasPrefix(command, "rind ") {
					scripts = append(scripts, command+" --help | grep -q '^  rind "+strings.Fields(command)[1]+"'")
				}
			}
			for _, script := range scripts {
				cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
				cmd.Dir, cmd.Env = b.dir, b.env
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s\n%v\n%s", script, err, out)
				}
			}
		})
	}
}

func TestTheDocsGoSamplesAreFromTestedExamples(t *testing.T) {
	var tested strings.Builder
	for _, source := range readAll(t, "examples/*/main.go", "agent/example_test.go") {
		tested.WriteString(source)
	}
	for path, page := range readAll(t, "README.md", "docs/*.md") {
		for _, sample := range fenced(page, "go") {
			if !strings.Contains(tested.String(), sample) {
				t.Errorf("%s: no example holds\n%s", path, sample)
			}
		}
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`(?:\]\(|(?:href|src)=")([^:#)"]*)(?:#([^)"]+))?[)"]`)
	for path, page := range readAll(t, "*.md", "docs/*.md", "docs/index.html") {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			text, _ := os.ReadFile(target) // a folder has no headings
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(match[2], "-", ".") + `$`)
			if err != nil || match[2] != "" && !heading.Match(text) {
				t.Errorf("%s: %s leads nowhere", path, match[0])
			}
		}
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	b := newBox(t, llmtest.Script{})
	var visit func(path ...string)
	visit = func(path ...string) {
		help := b.run(append(path, "--help")...)
		_, rest, found := strings.Cut(help, "Examples:\n")
		if !found {
			t.Errorf("rind %s --help has no example", strings.Join(path, " "))
			rest = help
		}
		_, rest, _ = strings.Cut(rest, "\n\n")
		for _, sub := range regexp.MustCompile(`(?m)^  ([a-z][a-z-]+) +[A-Z]`).FindAllStringSubmatch(rest, -1) {
			if sub[1] != "rind" {
				visit(append(path[:len(path):len(path)], sub[1])...)
			}
		}
	}
	visit()
}
