package artifact_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T) artifact.Store {
	root := t.TempDir()
	return artifact.Open(root, filepath.Join(root, ".rind"))
}

func write(t *testing.T, path string, data []byte) {
	if err := disk.Write(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func png(seed string) []byte { return llmtest.PNG(16, 16, seed) }

func saveImage(s artifact.Store, slug, prompt string) artifact.Artifact {
	record, portrait := artifact.NewProvenance("fake:paint"), png("portrait")
	record.Prompt, record.Settings.AspectRatio = prompt, "4:5"
	record.Inputs = []artifact.Input{s.NewInput(filepath.Join(s.Root, "portrait.png"), portrait, portrait)}
	return must(s.Save(slug, artifact.Draft{Kind: artifact.Image, Data: png(prompt), Record: record, Inputs: []llm.Image{{Data: portrait}}}))
}

func saveText(s artifact.Store, slug, text string) artifact.Artifact {
	return must(s.Save(slug, artifact.Draft{Kind: artifact.Text, Data: []byte(text), Record: artifact.NewProvenance("fake:write")}))
}

func TestNothingIsOverwrittenWithinASecond(t *testing.T) {
	s := open(t)
	var savers sync.WaitGroup
	for i := range 11 {
		savers.Go(func() { saveText(s, "post", fmt.Sprint(i)) })
	}
	savers.Wait()
	last := saveText(s, "post", "last")
	if versions := s.Versions("post"); len(versions) != 12 || versions[0].Ref() != last.Ref() || must(s.Get(versions[5].Ref())).Path != versions[5].Path {
		t.Errorf("the last saved is %s of %+v", last.Ref(), versions)
	}
}

func TestOpenMelonsLayoutsAreRead(t *testing.T) {
	s := open(t)
	write(t, filepath.Join(s.Dir, "artifacts/soup/20260101-100000/image.png"), png("a"))
	write(t, filepath.Join(s.Dir, "artifacts/provenance.jsonl"), nil)
	write(t, filepath.Join(s.Root, "outputs/artifacts/soup/20260301-100000/image.JPG"), png("b"))
	write(t, filepath.Join(s.Root, "outputs/artifacts/soup/20260301-100000/prompt.txt"), []byte("soup at dawn"))
	list := s.List()
	if len(list) != 1 || list[0].Path != "outputs/artifacts/soup/20260301-100000/image.JPG" || list[0].Prompt != "soup at dawn" ||
		list[0].CreatedAt.Month() != 3 || len(s.Versions("soup")) != 2 {
		t.Fatalf("%+v", list)
	}
	if _, err := s.Verify(list[0]); err == nil || !strings.Contains(err.Error(), "no provenance.json") {
		t.Errorf("verify: %v", err)
	}
	for _, ref := range []string{"", "..", "../artifacts/soup", "soup@.."} {
		if a, err := s.Get(ref); err == nil {
			t.Errorf("%q is %+v", ref, a)
		}
	}
}

func TestVerify(t *testing.T) {
	kept := "../../.inputs/" + artifact.Hash(png("portrait")) + ".png"
	for _, c := range []struct {
		file string
		data []byte
		want string
	}{
		{"unrelated.txt", []byte("x"), "ok ok ok"},
		{"image.png", png("other"), "changed ok ok"},
		{"image.png", nil, "missing ok ok"},
		{"prompt.txt", []byte("a dog"), "ok changed ok"},
		{kept, png("other"), "ok ok its"},
		{kept, nil, "ok ok its"},
		{"../../../../portrait.png", png("other"), "ok ok noted"},
	} {
		s := open(t)
		write(t, filepath.Join(s.Root, "portrait.png"), png("portrait"))
		path := filepath.Join(filepath.Dir(s.File(saveImage(s, "cat", "a cat"))), c.file)
		if write(t, path, c.data); c.data == nil {
			os.Remove(path)
		}
		var got []string
		for _, check := range must(s.Verify(must(s.Get("cat")))) {
			switch {
			case !check.OK:
				got = append(got, strings.TrimSuffix(strings.Fields(check.Detail)[0], ":"))
			case check.Detail != "":
				got = append(got, "noted")
			default:
				got = append(got, "ok")
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("after changing %s: %v, want %s", c.file, got, c.want)
		}
	}
}

func TestARecordThatWasEditedDoesNotVerify(t *testing.T) {
	for old, edit := range map[string]string{`"a cat"`: `"a dog"`, `"version": 1,`: `"version": 1,,`, `"image.png"`: `"../../../../portrait.png"`} {
		s := open(t)
		path := filepath.Join(filepath.Dir(s.File(saveImage(s, "cat", "a cat"))), "provenance.json")
		write(t, path, []byte(strings.Replace(string(must(os.ReadFile(path))), old, edit, 1)))
		checks, err := s.Verify(must(s.Get("cat")))
		if err == nil && !slices.ContainsFunc(checks, func(c artifact.Check) bool { return !c.OK }) {
			t.Errorf("with %s it verifies", edit)
		}
	}
}

func TestTheRequestOutlivesAMovedProject(t *testing.T) {
	s := open(t)
	first := saveImage(s, "cat", "a cat")
	moved := open(t)
	moved.Dir = filepath.Join(moved.Root, ".openmelon")
	if err := os.Rename(s.Dir, moved.Dir); err != nil {
		t.Fatal(err)
	}
	got := must(moved.Request(must(moved.Get(first.Ref()))))
	if got.Prompt != "a cat" || got.AspectRatio != "4:5" || string(got.References[0].Data) != string(png("portrait")) {
		t.Errorf("the request is %+v", got)
	}
	if _, err := moved.Request(saveText(moved, "post", "hi")); err == nil {
		t.Error("a text has a request")
	}
}

func TestExport(t *testing.T) {
	s := open(t)
	const hostile = `"><script>alert(1)</script>`
	write(t, filepath.Join(s.Root, "clip.mp4"), []byte("video"))
	episode := space.Episode{ID: "one", Title: "</title>" + hostile, Outputs: []string{
		saveImage(s, "zebra", hostile).Path, saveText(s, "post", "first try").Path, "clip.mp4",
		saveImage(s, "ant", "an ant").Path, saveText(s, "post", "烤串 "+hostile).Path,
	}}
	post := must(s.PostOfEpisode(episode))
	dir := must(s.Export(post, ""))
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(dir, name)))) }
	if read("01-zebra.png") != string(png(hostile)) || read("02-ant.png") != string(png("an ant")) ||
		read("caption.txt") != "烤串 "+hostile+"\n" || !slices.Equal(post.Skipped, []string{"clip.mp4"}) {
		t.Errorf("caption %q, skipped %v", read("caption.txt"), post.Skipped)
	}
	if page := read("index.html"); strings.Contains(page, "<script") || strings.Count(page, "&#34;&gt;&lt;script&gt;") != 5 {
		t.Errorf("users' text is not all escaped:\n%s", page)
	}
	if second := must(s.Export(post, "")); second != dir+"-2" {
		t.Errorf("a second export went to %s", second)
	}
	if _, err := s.Export(post, dir); err == nil {
		t.Error("an export overwrote another")
	}
}

func TestExportStaysInTheProject(t *testing.T) {
	s := open(t)
	secret := filepath.Join(t.TempDir(), "secret.txt")
	write(t, secret, []byte("secret"))
	outputs := []string{secret, must(filepath.Rel(s.Root, secret))}
	if os.Symlink(secret, filepath.Join(s.Root, "link.txt")) == nil {
		outputs = append(outputs, "link.txt")
	}
	for _, output := range outputs {
		if post, err := s.PostOfEpisode(space.Episode{ID: "one", Outputs: []string{output}}); err == nil {
			t.Errorf("%s gave the caption %q", output, post.Caption)
		}
	}
}
