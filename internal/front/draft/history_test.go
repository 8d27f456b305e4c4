package draft_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/front/draft"
)

func TestHistoryIsBoundedAndRedacted(t *testing.T) {
	h := draft.History{Path: filepath.Join(t.TempDir(), "input", "a.json"), Redact: strings.NewReplacer("hunter2", "***").Replace}
	for i := range 210 {
		if err := h.Add(fmt.Sprint("hunter2 ", i%205)); err != nil {
			t.Fatal(err)
		}
	}
	if got := h.Load(); len(got) != 200 || got[0] != "*** 10" || got[199] != "*** 4" {
		t.Errorf("%q", got)
	}
}

func TestOnlyOneMarkAtTheStartIsACommand(t *testing.T) {
	cases := map[string]bool{"!ls": true, "! ls": true, "![ -f a ]": true, "!!ls": false, " !ls": false, "!": false, "![a](b)": false}
	for text, want := range cases {
		if got := draft.Typed(text, "").Type == control.TypeUserShell; got != want || draft.Event(text, "").Type == control.TypeUserShell {
			t.Errorf("%q: command is %v", text, got)
		}
	}
}
