package artifact_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/artifact"
)

func TestACaptionDoesNotHideItsPicture(t *testing.T) {
	s := open(t)
	saveImage(s, "cat", "a first cat")
	picture := saveImage(s, "cat", "a cat")
	saveText(s, "cat", "first try")
	caption := saveText(s, "cat", "Meow.")
	if list := s.List(); len(list) != 2 || list[0].Ref() != caption.Ref() || list[1].Ref() != picture.Ref() {
		t.Errorf("listed %+v", list)
	}
	if covers := s.Covers(); len(covers) != 1 || covers[0].Ref() != picture.Ref() {
		t.Errorf("the gallery has %+v", covers)
	}
	if request := must(s.Request(must(s.Get("cat")))); request.Prompt != "a cat" {
		t.Errorf("would reproduce %q", request.Prompt)
	}
	if post := must(s.Post([]string{"cat"})); post.Caption != "Meow." || !slices.Equal(post.Images(), []string{"01-cat.png"}) {
		t.Errorf("exports %q and %v", post.Caption, post.Images())
	}
	if one := must(s.Current(caption.Ref())); len(one) != 1 || one[0].Kind != artifact.Text {
		t.Errorf("a version is %+v", one)
	}
}

func TestAskedOfOlderRecords(t *testing.T) {
	const style = "The series' visual style, which outranks any other style above:\nGouache.\n\nRaincoats shine."
	for prompt, inputs := range map[string]int{
		"Lin waits.": 0,
		"Lin waits.\nSubject: exactly as described, clearly the focus, caught.\n\n" + style:                      0,
		"Lin waits.\n\nImage 1 is the portrait of Lin.\n\nLin: Always: raincoat.\n" + style:                      1,
		"Lin waits.\n\nLin: Always: raincoat.\n" + style:                                                         0,
		"Edit image 1. Lin waits.\nKeep everything else as it is: subject, setting.\n\nImage 1 is the image to.": 1,
	} {
		record := &artifact.Provenance{Model: "paint", Characters: []string{"lin"}, Inputs: make([]artifact.Input, inputs)}
		if got := (artifact.Artifact{Kind: artifact.Image, Prompt: prompt, Provenance: record}).Asked(); got != "Lin waits." {
			t.Errorf("%q asked %q", prompt, got)
		}
	}
	const own = "Lin waits.\n\nLight: neon."
	record := &artifact.Provenance{Model: "paint", Characters: []string{"lin"}}
	if got := (artifact.Artifact{Kind: artifact.Image, Prompt: own, Provenance: record}).Asked(); got != own {
		t.Errorf("a paragraph that was asked for is lost: %q", got)
	}
}

func TestACloneWithWindowsLineEndingsVerifies(t *testing.T) {
	origin := open(t)
	saveImage(origin, "cat", "a cat\non a mat")
	saveImage(origin, "mixed", "pasted\r\nfrom Windows\nand added to")
	saveText(origin, "post", "one\ntwo\n")
	saveText(origin, "windows", "one\r\ntwo\r\n")
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", origin.Root, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	git("init")
	git("-c", "core.autocrlf=true", "add", ".")
	git("commit", "-m", "art")
	for _, setting := range []string{"true", "false"} {
		clone := open(t)
		git("clone", "-c", "core.autocrlf="+setting, ".", clone.Root)
		sound := func(slug string) bool {
			return !slices.ContainsFunc(must(clone.Verify(must(clone.Get(slug)))), func(c artifact.Check) bool { return !c.OK })
		}
		post := must(clone.Get("post"))
		if converted := strings.Contains(string(must(clone.Content(post))), "\r\n"); converted != (setting == "true") {
			t.Fatalf("with autocrlf=%s, converted is %v", setting, converted)
		}
		for _, slug := range []string{"cat", "mixed", "post", "windows"} {
			if !sound(slug) {
				t.Errorf("with autocrlf=%s, %s fails", setting, slug)
			}
		}
		write(t, clone.File(post), []byte("one\r\ntoo\r\n"))
		write(t, filepath.Join(filepath.Dir(clone.File(must(clone.Get("cat")))), "prompt.txt"), []byte("a cat\r\n\r\non a mat"))
		if sound("post") || sound("cat") {
			t.Errorf("with autocrlf=%s, a changed text passes", setting)
		}
	}
}
