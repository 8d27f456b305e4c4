package acp

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind"
)

func TestMentionsStayInTheTextAndAreAttached(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a b#1.md")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	selection := &sdk.TextResourceContents{Uri: fileURI(file) + "#L2", Text: "unsaved"}
	e, err := readPrompt([]sdk.ContentBlock{
		sdk.TextBlock("Compare "), sdk.ResourceLinkBlock("a", fileURI(file)), sdk.TextBlock("with"),
		sdk.ResourceBlock(sdk.EmbeddedResourceResource{TextResourceContents: selection}),
		sdk.ResourceLinkBlock("folder", fileURI(dir)), sdk.ImageBlock("AQI=", "image/png"),
	})
	want := rind.UserText{
		Content:     "Compare " + file + " with " + file + "#L2 " + dir,
		Attachments: []rind.Attachment{{Path: file}, {Name: file + "#L2", Data: []byte("unsaved")}, {Name: "image", Data: []byte{1, 2}}},
	}
	if err != nil || !reflect.DeepEqual(e.Data, want) {
		t.Errorf("got %+v, %v", e.Data, err)
	}
}

func TestOnlyTypedTextIsACommand(t *testing.T) {
	if e, _ := readPrompt([]sdk.ContentBlock{sdk.TextBlock("/config auto")}); e.Data != (rind.UserCommand{Name: "settings", Args: "auto"}) {
		t.Errorf("got %+v", e)
	}
	if e, _ := readPrompt([]sdk.ContentBlock{sdk.ResourceLinkBlock("folder", "file:///clear")}); e.Type != rind.TypeUserText {
		t.Errorf("a folder's name became %+v", e)
	}
}

func TestPromptsThatCannotBeRead(t *testing.T) {
	prompts := [][]sdk.ContentBlock{nil, {sdk.TextBlock(" ")}, {sdk.ImageBlock("?", "image/png")}, {sdk.AudioBlock("AQI=", "audio/wav")}}
	for _, blocks := range prompts {
		if e, err := readPrompt(blocks); err == nil {
			t.Errorf("got %+v", e)
		}
	}
}
