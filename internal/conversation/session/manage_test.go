package session_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/internal/conversation/session"
)

func TestRenameKeepsANameThatWasNotSeen(t *testing.T) {
	store := newStore(t)
	say(t, store.Begin("one", session.Chain{}), "First words")
	title := func() string {
		list, _ := store.Conversations(1)
		return list[0].Title()
	}
	if err := store.Rename("one", " 夜市\r\n\x1b[31mplans ", "First words"); err != nil || title() != "夜市 plans" {
		t.Fatalf("the title is %q: %v", title(), err)
	}
	if err := store.Rename("one", "Other", "First words"); !errors.Is(err, session.ErrRenamed) {
		t.Errorf("a rename over an unseen name gave %v", err)
	}
	if err := store.Rename("one", strings.Repeat("x", 201), title()); err == nil {
		t.Error("a name past the limit was taken")
	}
	if err := store.Rename("one", "", "夜市 plans"); err != nil || title() != "First words" {
		t.Errorf("without its name the title is %q: %v", title(), err)
	}
}

// Conversations go on and branch at random. Whichever is deleted, the rest read as before, and the last leaves nothing.
func TestDeleteLeavesOtherConversationsWhole(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		store := newStore(t)
		texts := map[string]string{}
		var sessions []string
		for i := range 10 {
			thread := fmt.Sprint("t", random.IntN(4))
			from := store.Head(thread)
			if from == "" && i > 0 {
				from = sessions[random.IntN(i)]
			}
			var chain session.Chain
			if from != "" {
				chain, _ = load(t, store, from)
			}
			sitting := store.Begin(thread, chain)
			id, _ := say(t, sitting, fmt.Sprint(i))
			if err := sitting.Finish(true, "", nil); err != nil {
				t.Fatal(err)
			}
			sessions = append(sessions, id)
			_, texts[thread] = load(t, store, thread)
		}
		for _, n := range random.Perm(4) {
			thread := fmt.Sprint("t", n)
			if err := store.Delete(thread); err != nil {
				t.Fatal(err)
			}
			delete(texts, thread)
			listed, _ := store.Conversations(10)
			if len(listed) != len(texts) {
				t.Fatalf("seed %d: %d are listed after %s went, want %d", seed, len(listed), thread, len(texts))
			}
			for _, latest := range listed {
				if _, text := load(t, store, latest.Thread); text != texts[latest.Thread] {
					t.Fatalf("seed %d: %s reads %q after %s went, want %q", seed, latest.Thread, text, thread, texts[latest.Thread])
				}
			}
		}
		if left, _ := os.ReadDir(store.Dir); len(left) > 0 {
			t.Errorf("seed %d: %d sessions are left", seed, len(left))
		}
	}
}
