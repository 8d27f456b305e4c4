//go:build chromium

package main

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/llm/llmtest"
)

// waitsFor is a step whose command prints a line, and runs until the script makes a file.
func waitsFor(message, file string) llmtest.Step {
	command := "echo 'Simmering: 40%'; until [ -e " + file + " ]; do sleep 0.05; done"
	return llmtest.Step{Match: message, Calls: []llmtest.Call{bashCall(command)}}
}

func answersAll(llmtest.Request) llmtest.Step { return llmtest.Say("Noted.") }

func TestWebDraftsAndAttachments(t *testing.T) {
	b := newBox(t, llmtest.Script{Default: answersAll, Steps: []llmtest.Step{
		{Match: "the till is short", Text: "I have the log."},
		waitsFor("Simmer once", "first"), waitsFor("Simmer twice", "never"), waitsFor("Simmer thrice", "never"),
	}})
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	first := b.serve("--mode", "trusted")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		t.Run("script", func(t *testing.T) { webScript(t, "drafts", first.link, b.dir, browser) })
	}()
	defer func() { <-ended }()

	// The script asks for a restart with one file, and gets the new link in another.
	for {
		select {
		case <-ended:
			return
		case <-time.After(20 * time.Millisecond):
		}
		if os.Remove(b.path("restart")) == nil {
			first.kill()
			address, _ := url.Parse(first.link)
			b.write("link", b.serve("--addr", address.Host).link)
		}
	}
}

func TestWebThreads(t *testing.T) {
	b := newBox(t, llmtest.Script{Default: answersAll, Steps: []llmtest.Step{
		{Match: "Name a dessert", Text: "For a noodle bar that is open all night I would pick crème brûlée with ginger."},
		waitsFor("Simmer the broth", "done"),
	}})
	b.run("-p", "Name a dessert")
	b.browse(t, "threads")
	listed := b.run("resume")
	wantParts(t, listed, "Sweet things")
	if strings.Contains(listed, "Simmer") {
		t.Errorf("a deleted thread is listed:\n%s", listed)
	}
}

func TestWebTurns(t *testing.T) {
	b := newDemoBox(t)
	panel, _ := filepath.Glob(b.path(".rind/artifacts/night-shift-last-bowl-closing/*/image.png"))
	b.write(".env", "KEY=hidden-from-the-page\n")
	b.write("../outside.txt", "hidden-from-the-page\n")
	b.fake.Add(
		llmtest.Use("write_file", `{"path":"menu.txt","content":"Noodles\n<b>Dumplings</b>\n"}`),
		llmtest.Say("See [the menu](menu.txt:2), [the panel]("+panel[0]+"), [the keys](.env) and [the rest](../outside.txt)."),
		llmtest.Use("write_file", `{"path":"hours.txt","content":"All night\n"}`), llmtest.Say("The hours are up."),
		llmtest.Use("write_storyboard", `{"space_id":"night-shift","episode_id":"last-bowl","caption":"One more bowl."}`),
		llmtest.Use("export_episode", `{"space_id":"night-shift","episode_id":"last-bowl"}`), llmtest.Say("The post is ready."),
	)
	b.browse(t, "turns")
	b.usedUp()
}
