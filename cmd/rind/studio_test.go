package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// illustrate is a model that draws the message as it stands, saves the picture
// under the message's last word, and hands it over. It looks nothing up.
func illustrate(r llmtest.Request) llmtest.Step {
	intent := regexp.MustCompile(`Draw: (.*?(\w+))(\n|$)`).FindStringSubmatch(r.Messages[0].Text())
	results := toolResults(r.Messages)
	if intent == nil || len(results) > 2 {
		return llmtest.Say("That went wrong.")
	}
	if len(results) == 0 {
		return llmtest.Use("generate_image", fmt.Sprintf(`{"prompt":%q,"aspect_ratio":"4:5"}`, intent[1]))
	}
	var made struct{ Path string }
	_ = json.Unmarshal([]byte(results[len(results)-1]), &made) // without a path the next call fails
	if len(results) == 1 {
		return llmtest.Use("save_artifact", fmt.Sprintf(`{"slug":%q,"image_path":%q}`, intent[2], made.Path))
	}
	return llmtest.Use("finish", fmt.Sprintf(`{"summary":"Drawn.","artifacts":[%q]}`, made.Path))
}

func imageModels() []string {
	return []string{"openai:gpt-image-2", "gemini:gemini-3-pro-image", "openrouter:google/gemini-3-pro-image"}
}

func (b *box) addCharacter(slug, name string, flags ...string) (portrait []byte) {
	portrait = llmtest.PNG(64, 64, slug)
	b.write(slug+".png", string(portrait))
	b.run(append([]string{"character", "add", slug, "--name", name, "--portrait", slug + ".png"}, flags...)...)
	return portrait
}

func wantReferences(t *testing.T, sent []llm.Image, want ...[]byte) {
	t.Helper()
	if len(sent) != len(want) {
		t.Fatalf("%d references were sent, want %d", len(sent), len(want))
	}
	for i := range want {
		if !bytes.Equal(sent[i].Data, want[i]) {
			t.Errorf("reference %d is not the stored picture", i+1)
		}
	}
}

func TestAKnownCharacterIsDrawnOnEveryAPI(t *testing.T) {
	for _, model := range textModels() {
		for _, imageModel := range imageModels() {
			t.Run(model+" "+imageModel, func(t *testing.T) {
				t.Parallel()
				drawn := llmtest.PNG(80, 100, "skewers")
				b := newBox(t, llmtest.Script{Default: illustrate, Images: []llmtest.Step{{Image: drawn}}})
				b.run("init")
				portrait := b.addCharacter("lao-wang", "Lao Wang", "--identity", "grey stubble")
				b.addCharacter("mei", "Mei Lin")
				stdout := b.run("--model", model, "--image-model", imageModel, "-p", "Draw: Lao Wang grilling lamb skewers at the night market")

				requests := b.fake.Requests()
				wantParts(t, requests[0].Last().Text(), "lao-wang", "grey stubble")
				for i := 1; i < len(requests); i++ {
					if err := requests[i].Extends(requests[i-1]); err != nil {
						t.Error(err)
					}
				}
				sent := b.fake.ImageRequests()[0]
				wantReferences(t, sent.References, portrait)
				wantParts(t, sent.Prompt, "grilling lamb skewers", "grey stubble")

				path := regexp.MustCompile(`\S*artifacts/market/\S+/image\.png`).FindString(stdout)
				if path == "" || b.read(path) != string(drawn) {
					t.Fatalf("the drawing's path was not printed:\n%s", stdout)
				}
				wantParts(t, b.read(filepath.Join(filepath.Dir(path), "provenance.json")),
					fmt.Sprintf("%x", sha256.Sum256(portrait)), fmt.Sprintf("%x", sha256.Sum256(drawn)), strings.SplitN(imageModel, ":", 2)[1])
				b.usedUp()
			})
		}
	}
}

func TestThreeRunsMakeOneSeries(t *testing.T) {
	b := newBox(t, llmtest.Script{Default: illustrate})
	b.run("init")
	b.run("config", "set", "image_model", "gemini:gemini-3-pro-image")
	mei, bo := b.addCharacter("mei", "Mei Lin", "--identity", "silver bob"), b.addCharacter("bo", "Little Bo", "--alias", "the cat")
	b.run("space", "create", "night-market", "--name", "Night Market")
	b.run("space", "activate", "night-market", "One stall a post")
	b.run("space", "canon", "night-market", "--section", "Visual Style", "Ink and wash, warm lamplight")
	b.run("space", "decision", "night-market", "Mei wears a red apron", "--scope", "character", "--target", "mei")

	for i, dish := range []string{"tofu", "crab", "noodles"} {
		b.fake.Forget()
		b.run("--model", textModels()[i], "-p", "Continue the night market series. Draw: Mei and the cat eating "+dish)
		wantParts(t, b.fake.Requests()[0].Last().Text(), "One stall a post", "Ink and wash", "red apron")
		sent := b.fake.ImageRequests()[0]
		wantReferences(t, sent.References, mei, bo)
		wantParts(t, sent.Prompt, dish, "silver bob", "Ink and wash, warm lamplight", "Mei wears a red apron")
		for n := range 14 {
			b.run("space", "decision", "night-market", fmt.Sprintf("Trifle %d of %s", n, dish))
		}
	}

	first := b.fake.ImageRequests()[0]
	b.run("artifact", "reproduce", "noodles")
	if again := b.fake.ImageRequests()[1]; !bytes.Equal(again.Body, first.Body) {
		t.Errorf("reproduce sent another request:\n%s", again.Prompt)
	}
	b.run("artifact", "verify")
	b.run("export", "tofu", "crab", "--out", "post", "--caption", "<script>x</script>")
	if page := b.read("post/index.html"); strings.Contains(page, "<script>x") || !strings.Contains(page, "&lt;script&gt;x") {
		t.Error("the caption did not stay text in the contact sheet")
	}
	saved, _ := filepath.Glob(b.path(".rind/artifacts/crab/*/image.png"))
	b.write(saved[0], string(llmtest.PNG(8, 8, "another")))
	if stdout, _, status := b.try("artifact", "verify", "crab"); status != 1 {
		t.Errorf("a changed image verifies with status %d:\n%s", status, stdout)
	}
}

func TestAKilledBatchPaysForNoImageTwice(t *testing.T) {
	var hold atomic.Bool
	hold.Store(true)
	held := make(chan struct{}, 1)
	b := newBox(t, llmtest.Script{Default: func(r llmtest.Request) llmtest.Step {
		// The kill comes when the crab is drawn and not yet saved.
		if strings.Contains(r.Messages[0].Text(), "crab") && len(r.Messages) > 1 && hold.Swap(false) {
			held <- struct{}{}
			return llmtest.Step{Text: "Late.", Silent: true}
		}
		return illustrate(r)
	}})
	b.run("init")
	b.write("posts.csv", "\ufeffThis week\r\nIntent;Skill\r\nDraw: some tofu;\r\nDraw: a crab;\r\n;travel-scene\r\nDraw: some noodles;\r\n")
	args := []string{"batch", "posts.csv", "--jobs", "1", "--image-model", "openai:gpt-image-2"}
	cmd := b.command(args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-held
	_ = cmd.Process.Kill()
	_ = cmd.Wait() // it was killed

	stdout, stderr, status := b.try(args...)
	if wantParts(t, strings.ToLower(stdout+stderr), "row 5"); status != 1 {
		t.Errorf("a batch with a bad row ends with status %d", status)
	}
	if n := len(b.fake.ImageRequests()); n != 3 {
		t.Errorf("%d images were paid for, want 3", n)
	}
	for _, slug := range []string{"tofu", "crab", "noodles"} {
		if versions, err := os.ReadDir(b.path(".rind/artifacts/" + slug)); err != nil || len(versions) != 1 {
			t.Errorf("%s has %d versions: %v", slug, len(versions), err)
		}
		wantParts(t, b.read("exports/"+slug+"/01-"+slug+".png"), "PNG")
	}
}
