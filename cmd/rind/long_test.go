package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func dataOf[T any](events []rind.Event) (list []T) {
	for _, e := range events {
		if data, ok := e.Data.(T); ok {
			list = append(list, data)
		}
	}
	return list
}

func wantParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// describeModels gives every fake text model the same figures in project.json.
func (b *box) describeModels(facts string) {
	var models []string
	for _, model := range textModels() {
		models = append(models, fmt.Sprintf("%q: %s", model, facts))
	}
	b.write(".rind/project.json", `{"id": "long", "name": "Long", "models": {`+strings.Join(models, ",")+`}}`)
	b.run("trust")
}

func TestCompaction(t *testing.T) {
	const reads, window = 40, 16_000
	for _, model := range textModels() {
		for when, facts := range map[string]string{"ahead": fmt.Sprintf(`{"context_window": %d}`, window), "when told": "{}"} {
			t.Run(model+" "+when, func(t *testing.T) {
				t.Parallel()
				var step atomic.Int32
				b := newBox(t, llmtest.Script{Window: window, Default: func(r llmtest.Request) llmtest.Step {
					switch {
					case len(r.Tools) == 0:
						return llmtest.Say("Goal: read it all. Next step: read on.")
					case step.Add(1) == 1:
						return llmtest.Use("todo", `{"items":[{"content":"Read the recipes","status":"in_progress"}]}`)
					case step.Load() > reads:
						return llmtest.Say("All read.")
					}
					read := llmtest.Use("read_file", `{"path":"recipes.txt"}`)
					read.Reasoning = "Once more."
					return read
				}})
				b.describeModels(facts)
				b.write("recipes.txt", strings.Repeat("a line about lamb skewers\n", 150))
				b.run("character", "add", "lao-wang", "--name", "Lao Wang", "--description", "A vendor with a grey moustache")
				events := b.events(b.run("--model", model, "--json", "-p", "Read for Lao Wang, and never use semicolons"))
				if len(dataOf[rind.Compaction](events)) == 0 {
					t.Fatal("nothing was compacted")
				}
				b.run("--model", model, "--resume", "last", "-p", "And now?")

				requests := b.fake.Requests()
				wantParts(t, requests[len(requests)-1].Messages[0].Content,
					"never use semicolons", "Next step: read on.", "grey moustache", "Read the recipes")
				for _, r := range requests {
					if r.Refusal != "" && (when == "ahead" || len(r.Body) < 3*window) {
						t.Errorf("refused: %s", r.Refusal)
					}
				}
				first := dataOf[rind.RunFinished](events)[0].Session
				if kept := strings.Count(b.read(filepath.Join(".rind/sessions", first, "messages.jsonl")), `"role":"tool"`); kept != reads {
					t.Errorf("the transcript has %d of %d results", kept, reads)
				}
			})
		}
	}
}

func TestCompactOnRequest(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Say(strings.Repeat("A long answer. ", 200)), llmtest.Say("Short."), {Fail: llm.OutOfCredit}, llmtest.Say("THE NOTE"), llmtest.Say("Yes."),
	}})
	b.run("-p", "First question")
	b.run("--resume", "last", "-p", "Second question")
	_, stderr, _ := b.try("--resume", "last", "-p", "/compact")
	wantParts(t, stderr, "the history is kept")
	b.run("--resume", "last", "-p", "/compact")
	b.run("--resume", "last", "-p", "Still there?")
	body := string(b.fake.Requests()[4].Body)
	if wantParts(t, body, "THE NOTE", "First question", "Second question"); strings.Contains(body, "A long answer") {
		t.Error("the old answer is still sent")
	}
}

func TestTwoHundredImages(t *testing.T) {
	for _, model := range textModels() {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			var step atomic.Int32
			b := newBox(t, llmtest.Script{Default: func(llmtest.Request) (next llmtest.Step) {
				n := int(step.Add(1))
				if n > 25 {
					return llmtest.Say("All seen.")
				}
				for i := range 8 {
					next.Calls = append(next.Calls, llmtest.Call{Name: "read_file", Arguments: fmt.Appendf(nil, `{"path":"%d.png"}`, n*8+i-8)})
				}
				next.Reasoning = "Eight more."
				return next
			}})
			for i := range 200 {
				width := 40
				if i%50 == 0 {
					width = 9000
				}
				b.write(fmt.Sprint(i, ".png"), string(llmtest.PNG(width, 40, fmt.Sprint(i))))
			}
			b.run("--model", model, "-p", "Look at them all")
			b.run("--model", model, "--resume", "last", "-p", "Which was the last?")
			requests, images, text := b.fake.Requests(), 0, ""
			for _, m := range requests[len(requests)-1].Messages {
				images, text = images+len(m.Images), text+m.Content
			}
			if wantParts(t, text, "image not shown", "0.png", "199.png"); images < 8 || images > 20 {
				t.Errorf("the last request has %d images", images)
			}
			if err := b.fake.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestCostCountsCachedTokensApart(t *testing.T) {
	for _, model := range textModels() {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			usage := &llmtest.Usage{Input: 1000, CacheRead: 9000, Output: 500, Reasoning: 200}
			b := newBox(t, llmtest.Script{Steps: []llmtest.Step{{Text: "Hello.", Usage: usage, Times: 2}}})
			b.describeModels("{}")
			b.run("--model", model, "-p", "Hello")
			wantParts(t, b.run("--model", model, "--resume", "last", "-p", "/cost"), "unknown")

			b.describeModels(`{"price": {"input": 10, "cache_read": 1, "output": 20}}`)
			bill := dataOf[rind.Usage](b.events(b.run("--model", model, "--json", "-p", "Hello")))[0]
			if bill.InputTokens != 1000 || bill.CachedTokens != 9000 || bill.OutputTokens != 500 || math.Abs(*bill.Cost-0.029) > 1e-9 {
				t.Errorf("billed %+v, $%v", bill, *bill.Cost)
			}
			wantParts(t, b.run("--model", model, "--resume", "last", "-p", "/cost"), "1000", "9000", "$0.0290")
		})
	}
}

func TestTheBudgetStopsBeforeTheCallThatWouldPassIt(t *testing.T) {
	t.Parallel()
	step := llmtest.Use("list_files", "{}")
	step.Usage, step.Times = &llmtest.Usage{Input: 10_000}, -1
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{step}})
	b.describeModels(`{"price": {"input": 10}}`)
	_, stderr, status := b.try("--budget", "0.35", "-p", "Go on for ever")
	if wantParts(t, stderr, "$0.3000 of $0.3500"); status != 1 || len(b.fake.Requests()) != 3 {
		t.Errorf("exit %d after %d requests at ten cents each", status, len(b.fake.Requests()))
	}
}

func TestTheFirstRequestIsSmall(t *testing.T) {
	for _, model := range textModels() {
		for images, limit := range map[string]int{"none": 8_000, "openai:gpt-image-2": 18_000} {
			b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Say("Hello.")}})
			b.run("init")
			b.run("--model", model, "--image-model", images, "-p", "Hello")
			first := b.fake.Requests()[0]
			t.Logf("%s, images %s: %d bytes", model, images, len(first.Body))
			if len(first.Body) > limit || first.HasTool("generate_image") == (images == "none") {
				t.Errorf("%s, images %s: %d bytes and %d tools; the limit is %d bytes", model, images, len(first.Body), len(first.Tools), limit)
			}
		}
	}
}
