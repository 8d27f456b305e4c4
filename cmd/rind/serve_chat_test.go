package main

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/server"
)

func TestServeSearchesRenamesAndDeletesThreads(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Say("Crème brûlée, at the 夜市."), llmtest.Say("Ramen."), {Text: "Still thinking", Silent: true},
	}})
	s := b.serve()
	s.Say("sweet", "Name a dessert").Rest()
	s.Say("salty", "Name a soup").Rest()
	s.Send("bare", rind.UserCommand{Name: "cost"}.Event()).Rest()
	if listed := getJSON[struct{ Threads []server.Thread }](s, "/api/threads").Threads; len(listed) != 2 {
		t.Errorf("want the two threads that have a message, got %v", listed)
	}

	s.Do("PUT", "/api/threads/salty/title", `{"title":"Broths","seen":"Name a soup"}`).Want(200)
	s.Do("PUT", "/api/threads/salty/title", `{"title":"Stews","seen":"Name a soup"}`).Want(409)
	s.Do("PUT", "/api/threads/unknown/title", `{"title":"Stews"}`).Want(404)
	wantParts(t, b.run("resume"), "Broths")
	for query, want := range map[string]string{"BRULEE dessert": "sweet", "夜市": "sweet", "broths": "salty", "name": "salty sweet", "ramen 夜市": "", " ": ""} {
		var found []string
		for _, thread := range getJSON[struct{ Items []server.Thread }](s, "/api/search/threads?q="+url.QueryEscape(query)).Items {
			found = append(found, thread.ID)
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}

	running := s.Say("salty", "Another")
	running.Until(rind.TypeUserText)
	wantParts(t, s.Do("DELETE", "/api/threads/salty", "").Want(409).Text(), "stop it")
	s.Do("POST", "/api/threads/salty/cancel", "").Want(202)
	running.Rest()

	s.Do("DELETE", "/api/threads/sweet", "").Want(200)
	s.Do("DELETE", "/api/threads/sweet", "").Want(404)
	s.Get("/api/threads/sweet").Want(404)
	_ = filepath.WalkDir(b.home, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "brûlée") {
			t.Errorf("%s still holds the deleted thread", path)
		}
		return nil
	})
}

func TestServeStartsAfreshWhatAnotherRindDeleted(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Say("One."), llmtest.Say("Two.")}})
	holder, other := b.serve(), b.serve()
	holder.Say("a", "First").Rest()
	other.Do("DELETE", "/api/threads/a", "").Want(200)
	holder.Say("a", "Second").Rest()
	wantParts(t, other.Get("/api/threads/a").Want(200).Text(), "was deleted")
	if listed := b.run("resume"); !strings.Contains(listed, "Second") || strings.Contains(listed, "First") {
		t.Errorf("want only the new conversation in:\n%s", listed)
	}
}

func TestServeShowsOnlyFilesThatThePolicyAllows(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.write("notes.txt", "\xff\xfeH\x00i\x00")
	b.write("keyed.txt", "The key is "+fakeKey)
	b.write("long.txt", strings.Repeat("a line\n", 100_000))
	b.write("blob.bin", "a\x00b")
	b.write(".env", "secret")
	b.write("../outside.txt", "secret")
	for link, target := range map[string]string{"to-env": ".env", "to-outside": "../outside.txt"} {
		if err := os.Symlink(target, b.path(link)); err != nil {
			t.Fatal(err)
		}
	}
	s := b.serve()
	get := func(path string, status int) string {
		return s.Get("/api/file?path=" + url.QueryEscape(path)).Want(status).Text()
	}
	wantParts(t, get(b.path("notes.txt"), 200), `"path":"notes.txt"`, `"text":"Hi"`)
	wantParts(t, get("long.txt", 200), `"cut":true`)
	wantParts(t, get("blob.bin", 200), `"kind":"other"`)
	wantParts(t, get("gone.txt", 404), "no such file")
	wantParts(t, get(".", 404), "folder")
	if strings.Contains(get("keyed.txt", 200), fakeKey) {
		t.Error("a key was shown")
	}
	for _, path := range []string{".env", "to-env", "to-outside", "../outside.txt", "../gone.txt", "~/.rind/config.json"} {
		wantParts(t, get(path, 404), "protected, or outside")
	}
}
