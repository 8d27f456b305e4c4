package space_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/studiotest"
)

func lines[T any](n int, record func(i int) T) string {
	var out []byte
	for i := range n {
		out = append(append(out, must(json.Marshal(record(i)))...), '\n')
	}
	return string(out)
}

func TestPacketGoesByAuthorityAndWeight(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	folder := store.Folder(suppers)
	must(store.Decide(suppers, space.Decision{Decision: "Never show the mainland", Weight: 5}))
	must(store.Decide(suppers, space.Decision{Decision: "Crab is served whole"}))
	must(store.Remember(suppers, space.MemoryItem{Content: "Readers like Odo"}))
	must(store.AddCompaction(suppers, space.Compaction{Summary: "One episode so far"}))
	studiotest.Write(t, folder, "decisions.jsonl", studiotest.Read(t, folder, "decisions.jsonl")+lines(400, func(i int) space.Decision {
		return space.Decision{ID: fmt.Sprint("d", i), Decision: strings.Repeat("trivial ", 40)}
	}))
	packet := must(store.Packet("coast", suppers, space.Selection{Query: "crab next"}))
	text := string(must(json.MarshalIndent(packet, "", "  ")))
	for _, want := range []string{"Night suppers", "mainland", "Crab is served", "Linocut", "Light the faces", "Readers like Odo", "One episode so far", "great lens", "Mussel stew"} {
		if !strings.Contains(text, want) {
			t.Errorf("the packet lacks %q", want)
		}
	}
	if len(text) > space.DefaultBudget || len(text) < space.DefaultBudget*9/10 || !slices.Equal(packet.Selection.Truncated, []string{"recent_decisions"}) {
		t.Errorf("%d bytes, with %q cut", len(text), packet.Selection.Truncated)
	}
	if two := must(store.Packet("", suppers, space.Selection{DecisionLimit: 2})).Decisions; len(two) != 2 || two[0].ID != founding || two[1].Weight != 5 {
		t.Errorf("the best two are %+v", two)
	}
}

func TestSmallSpaceIsWhole(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	packet := must(store.Packet("coast", suppers, space.Selection{}))
	if packet.Canon != studiotest.Read(t, store.Folder(suppers), "canon.md") || packet.Selection.Truncated != nil || len(packet.Decisions) != 2 {
		t.Errorf("got %+v", packet)
	}
}

func TestPacketAlwaysFitsAndKeepsTheFounding(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	folder := store.Folder(suppers)
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 1))
		text := func() string {
			return strings.Repeat([]string{"word ", "港", "<\x01\"", "\n"}[random.IntN(4)], 1+random.IntN(1<<random.IntN(13)))
		}
		studiotest.Write(t, folder, "space.json", lines(1, func(int) space.Space {
			return space.Space{Name: text(), Platform: text(), Audience: text(), Description: text(), Tags: []string{text()}}
		}))
		for _, name := range []string{"canon.md", "plan.md", "memory.md", "assumptions.md"} {
			studiotest.Write(t, folder, name, text())
		}
		studiotest.Write(t, folder, "decisions.jsonl", lines(1+random.IntN(30), func(i int) space.Decision {
			if i == 0 {
				return space.Decision{ID: founding, Target: space.Founding, Decision: text(), Reason: text(), Scope: text(), Weight: 0.1}
			}
			return space.Decision{Decision: text(), Target: text(), Weight: random.Float64() * 9}
		}))
		studiotest.Write(t, folder, "feedback.jsonl", "{\n{\n"+lines(random.IntN(12), func(int) space.Feedback { return space.Feedback{Signal: text(), Source: text()} }))
		studiotest.Write(t, folder, "memory.jsonl", lines(random.IntN(12), func(int) space.MemoryItem { return space.MemoryItem{Content: text()} }))
		budget := space.MinBudget + random.IntN(1<<random.IntN(16))
		packet := must(store.Packet("coast", suppers, space.Selection{Budget: budget, Query: text()}))
		if size := len(must(json.MarshalIndent(packet, "", "  "))) + 1; size > budget {
			t.Errorf("seed %d: %d bytes for a budget of %d", seed, size, budget)
		}
		if !slices.ContainsFunc(packet.Decisions, func(d space.Decision) bool { return d.ID == founding && d.Decision != "" }) || packet.Canon == "" {
			t.Errorf("seed %d: the founding decision or canon is missing", seed)
		}
	}
}
