// Package studiotest writes projects for tests, in the form that OpenMelon saves them.
package studiotest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// Write writes a file at a path with slashes under dir, and returns its full path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns the file at a path with slashes under dir.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// PNG returns a small picture that differs with its shade.
func PNG(shade uint8) string {
	picture := image.NewGray(image.Rect(0, 0, 4, 4))
	picture.SetGray(0, 0, color.Gray{Y: shade})
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // a buffer takes every write
	return out.String()
}

// Empty returns a project with nothing in it, and its own folder.
func Empty(t testing.TB) (root, dir string) {
	root = t.TempDir()
	return root, filepath.Join(root, ".rind")
}

// Lighthouse returns a project that OpenMelon wrote somewhere else: the
// characters ines-varga and odo, the reference lamp-room, and the active space
// lighthouse-suppers, whose two decisions were made in one second.
func Lighthouse(t testing.TB) (root, dir string) {
	root = t.TempDir()
	dir = filepath.Join(root, ".openmelon")
	const (
		created = `"created_at":"2026-03-01T08:00:00.5Z"`
		dates   = created + `,"updated_at":"2026-03-01T08:00:00.5Z"`
		series  = "spaces/lighthouse-suppers/"
	)
	for name, content := range map[string]string{
		"project.json": `{"id":"coast","name":"Coast","defaults":{},"settings":{},` + created + `}`,
		"characters/ines-varga/character.json": `{"kind":"character","slug":"ines-varga","name":"Inês Varga","mood":"calm",` +
			`"extra":{"aliases":"the keeper, 伊内丝","identity_traits":"white bob, green jumper","shoe":"38"},` + dates + `}`,
		"characters/ines-varga/.search":        "# by hand\ndescription: Lighthouse keeper who cooks at night.\ntags: cook, lead\n",
		"characters/ines-varga/portrait.png":   PNG(1),
		"characters/ines-varga/portrait-2.png": PNG(2),
		"characters/odo/character.json":        `{"kind":"character","slug":"odo","name":"Odo",` + dates + `}`,
		"characters/odo/.search":               "description: A one-eyed gull.\n",
		"characters/odo/portrait.png":          PNG(3),
		"references/lamp-room/reference.json":  `{"kind":"reference","slug":"lamp-room","name":"The lamp room",` + dates + `}`,
		"references/lamp-room/.search":         "description: Brass lens at night, 灯塔的夜晚.\ntags: Night Scene\n",
		"references/lamp-room/image.png":       PNG(4),
		series + "space.json": `{"id":"lighthouse-suppers","name":"Lighthouse Suppers","platform":"instagram","status":"active",` +
			`"description":"A weekly recipe from the rock","tags":["food"],"owner":"desk",` + dates + `}`,
		series + "canon.md":       "# Canon\n\n## Voice\n- TBD\n\n## Visual Style\n- Linocut in two inks\n\n## Episode Structure\n- TBD\n",
		series + "plan.md":        "# Plan\n\n## Backlog\n- TBD\n",
		series + "memory.md":      "# Memory\n\n",
		series + "assumptions.md": "One dish a post.\n",
		series + "decisions.jsonl": `{"id":"dec-20260301-080000","scope":"space","target":"space_activation",` +
			`"decision":"Night suppers, one dish each","weight":1,"status":"active",` + created + "}\n" +
			`{"id":"dec-20260301-080000","scope":"character","target":"ines-varga",` +
			`"decision":"She always wears the green jumper","weight":1,"status":"active","by":"desk",` + created + "}\n",
		series + "feedback.jsonl": `{"id":"fb-20260301-080000","source":"user","signal":"too_dark","recommendation":"Light the faces",` +
			created + "}\n",
		series + "episodes/mussel-stew/episode.json": `{"id":"mussel-stew","topic":"Mussel stew","status":"draft",` + dates + `}`,
		series + "assets/lens/asset.json": `{"id":"lens","status":"canonical","description":"The great lens","weight":1,` +
			`"files":["/somewhere/else/.openmelon/references/lamp-room/image.png"],` + dates + `}`,
		"artifacts/stew-cover/20260301-080000/image.png":  PNG(5),
		"artifacts/stew-cover/20260301-080000/prompt.txt": "A steaming pot of mussels",
	} {
		Write(t, dir, name, content)
	}
	return root, dir
}
