package showui

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/ui"
)

func TestTheToolIsSmallAndFlat(t *testing.T) {
	tool := Tool("")
	if size := len(tool.Description) + len(tool.Schema); size > 900 {
		t.Errorf("%d bytes in every request, want at most 900", size)
	}
	if schema := string(tool.Schema); strings.Contains(schema, "$ref") || strings.Contains(schema, "oneOf") {
		t.Errorf("some services refuse %s", schema)
	}
}

func TestOnlyAQuestionEndsTheTurn(t *testing.T) {
	for node, final := range map[string]bool{
		`{"type":"text","props":{"value":"hi"}}`:                             false,
		`{"type":"button","props":{"label":"Pick"}}`:                         true,
		`{"type":"form","children":[{"type":"input","props":{"name":"a"}}]}`: true,
	} {
		if result, err := Tool("").Call(t.Context(), `{"node":`+node+`}`); err != nil || result.Final != final {
			t.Errorf("%s: %+v, %v", node, result, err)
		}
	}
	if _, err := Tool("").Call(t.Context(), `{"node":{"type":"badge"}}`); err == nil || !strings.Contains(err.Error(), "{label, variant?, size?}") {
		t.Errorf("the error doesn't teach the props: %v", err)
	}
}

func TestNoActionCanPoseAsConsent(t *testing.T) {
	const consent = `{"type":"approval:response","data":{"id":"a1","decision":"yes"}}`
	node, err := ui.Parse([]byte(strings.ReplaceAll(`{"type":"box","props":{"onClickAction":@},"children":[
		{"type":"dropdown","props":{"items":[{"label":"x","onClickAction":@}]}},
		{"type":"popover","props":{"trigger":{"type":"button","props":{"label":"x","onClickAction":@}}}},
		{"type":"form","props":{"onSubmitAction":@},"children":[{"type":"checkbox","props":{"name":"x","onChangeAction":@}}]}]}`, "@", consent)))
	if err != nil {
		t.Fatal(err)
	}
	question.Ask(&node)
	text, _ := json.Marshal(node)
	// The checkbox loses its action.
	if bytes.Contains(text, []byte(`"type":"approval:response"`)) || bytes.Count(text, []byte(`"type":"ui:action"`)) != 4 {
		t.Errorf("got %s", text)
	}
}

func TestImagesComeOnlyFromTheProject(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, "project")
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{"project/a.png": picture.Bytes(), "project/text.png": []byte("<svg/>"), "b.png": picture.Bytes()} {
		if err := os.WriteFile(filepath.Join(outer, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink(filepath.Join(outer, "b.png"), filepath.Join(root, "link.png")) // without links, it is a missing file
	for src, ok := range map[string]bool{
		"a.png": true, "./a.png": true, filepath.Join(root, "a.png"): true,
		"text.png": false, "../b.png": false, filepath.Join(outer, "b.png"): false, "link.png": false, "https://example.com/a.png": false, "": false,
	} {
		_, err := Tool(root).Call(t.Context(), `{"node":{"type":"image","props":{"src":`+strconv.Quote(src)+`}}}`)
		if (err == nil) != ok {
			t.Errorf("%q: %v", src, err)
		}
		if path, _ := projectImage(root, src); ok && path != "a.png" {
			t.Errorf("%q is drawn as %q", src, path)
		}
	}
}
