package slash_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/apptest"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/llm/llmtest"
)

func TestCommandsAboutTurns(t *testing.T) {
	a := apptest.Open(t)
	answer := func(line string) string {
		command, _ := control.ParseCommand(line)
		text, err := json.Marshal(a.Send(command.Event())[1:])
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if got := answer("/rewind"); !strings.Contains(got, "no message yet") {
		t.Errorf("got %s", got)
	}
	a.Send(rind.UserText{Content: "Just talk"}.Event())
	a.Fake.Add(llmtest.Use("write_file", `{"path":"a.txt","content":"x\n"}`))
	a.Send(rind.UserText{Content: "Write"}.Event())

	for _, step := range [][2]string{
		{"/diff 1", "Turn 1 changed no file"},
		{"/diff", `"title":"Changes in this conversation"`},
		{"/diff two", "is not a turn"},
		{"/diff 3", "has 2 turns"},
		{"/undo 2", "takes no argument"},
		{"/rewind", `{"value":"2","label":"Write","detail":"turn 2, changed 1 file"},{"value":"1","label":"Just talk"`},
		{"/rewind 2", "deleted file mode"},
		{"/rewind 2 all", "say what to rewind"},
		{"/rewind 2 --files-only", "a.txt"},
		{"/rewind 2", `"options":[{"value":"2 both","label":"Rewind the conversation"`},
		{"/redo", "a.txt"},
		{"/rewind 2 Both", `"type":"rewound","data":{"turn":2,"message":"Write"}`},
		{"/diff 2", "has 1 turn"},
		{"/resume", "no other conversation"},
		{"/resume nowhere", "no session"},
	} {
		if got := answer(step[0]); !strings.Contains(got, step[1]) {
			t.Errorf("%s gave %s, without %s", step[0], got, step[1])
		}
	}
}

func TestEveryListedCommandExists(t *testing.T) {
	a := apptest.Open(t)
	for _, command := range control.Commands() {
		for _, e := range a.Send(rind.UserCommand{Name: command.Name}.Event()) {
			if failure, ok := e.Data.(rind.Failure); ok && strings.Contains(failure.Message, "there is no command") {
				t.Error(failure.Message)
			}
		}
	}
}
