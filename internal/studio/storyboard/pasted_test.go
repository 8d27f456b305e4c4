package storyboard_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/studiotest"
)

func TestSlipsOfEditingByHand(t *testing.T) {
	root, dir := studiotest.Empty(t)
	read := func(text string) (storyboard.Board, error) {
		studiotest.Write(t, dir, "spaces/a/episodes/b/storyboard.json", text)
		return storyboard.Store{Home: shelf.Home{Root: root, Dir: dir}}.Read("a", "b")
	}
	board, err := read(`{"title": "\u001b[32mDecaf\u001b[0m", "shots": [{"scene": "x", "lines": ["One\r\ntwo\u0000"]}]}`)
	if err != nil || board.Title != "Decaf" || board.Shots[0].Lines[0].Text != "One\ntwo" {
		t.Errorf("%+v, %v", board, err)
	}
	for text, want := range map[string]string{
		"":                             "the file is empty",
		`{"shots": [{"scene": "x"},]}`: "no comma before",
		`{"shots": [{"scene": "x", "seconds": "NaN"}]}`: "must be a number",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
