package files_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func TestReadKeepsOpenMelonsFields(t *testing.T) {
	c := converse(t, treetest.Files{"a.txt": "\uFEFFa <b>\r\nc", "empty": ""})
	if got := c.call(readFile, "path", c.Path("a.txt")); got != `{"path":"a.txt","content":"a <b>\nc"}` {
		t.Fatal(got)
	}
	if got := c.call(readFile, "path", "empty"); got != `{"path":"empty","content":""}` {
		t.Fatal(got)
	}
}

func TestReadPages(t *testing.T) {
	c := converse(t, treetest.Files{"long": numbered(2500), "wide": strings.Repeat(strings.Repeat("x", 999)+"\n", 100)})
	if p := c.read("long", "offset", "3", "limit", "2"); p.Content != "line 3\nline 4\n" || p.Note != "Lines 3-4 of 2500. Use offset 5 for more." {
		t.Fatalf("%+v", p)
	}
	if c.read("long").Content+c.read("long", "offset", "2001").Content != numbered(2500) {
		t.Fatal("two pages don't make the file")
	}
	c.holds(c.read("wide").Note, "Lines 1-51 of 100")
	c.holds(c.call(readFile, "path", "long", "offset", "2501"), "error: ", "2500 lines")
	c.holds(c.call(readFile, "path", "long", "limit", "-1"), "error: ", "negative")
}

func TestReadIsBounded(t *testing.T) {
	c := converse(t, treetest.Files{"one-line": strings.Repeat("日", 5<<20/3), "binary": "\x7fELF\x00\x01", "dir/a": "", "huge": ""})
	p := c.read("one-line")
	if len(p.Content) > 50<<10 || len(p.Content) < 49<<10 || strings.ContainsRune(p.Content, utf8.RuneError) {
		t.Fatalf("%d bytes, or a cut character", len(p.Content))
	}
	c.holds(p.Note, "cut short")
	c.holds(c.call(readFile, "path", "binary"), "error: ", "binary", "6 bytes")
	c.holds(c.call(readFile, "path", "dir"), "error: ", "list_files")
	c.Must(os.Truncate(c.Path("huge"), 17<<20))
	c.holds(c.call(readFile, "path", "huge"), "error: ", "over 16 MB")
}

func TestReadFindsAScreenshotByHowItsNameLooks(t *testing.T) {
	var picture bytes.Buffer
	name := "Cafe\u0301 shots/Screenshot at 1.02.03\u202fPM.png"
	c := converse(t, nil)
	c.Must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	c.Write(name, picture.String())
	result, err := c.tools()[readFile].Call(t.Context(), treetest.Args("path", "Café shots/Screenshot at 1.02.03 PM.png"))
	if c.Must(err); len(result.Images) != 1 || !strings.HasSuffix(result.Images[0].Source, "\u202fPM.png") {
		t.Fatalf("%+v", result)
	}
}

func TestReadSuggestsASimilarName(t *testing.T) {
	c := converse(t, treetest.Files{"src/App.tsx": "", "src/app.key": ""})
	c.holds(c.call(readFile, "path", "src/app.ts"), "does not exist", "App.tsx", "!app.key")
	c.holds(c.call(readFile, "path", " "), "path is empty")
}

func TestProtectedFilesAreOutOfReach(t *testing.T) {
	c := converse(t, treetest.Files{".env": "TOKEN=hunter2", ".git/config": "a"})
	c.Must(os.Symlink(".env", c.Path("notes.txt")))
	for _, name := range []string{".env", "notes.txt"} {
		for _, answer := range []string{c.call(readFile, "path", name), c.write(name, "x"), c.edit(name, "TOKEN=x", "y")} {
			c.holds(answer, "error: ", "protected", "!hunter2")
		}
	}
	c.holds(c.edit(".git/config", "a", "b"), "error: ", "use git")
}

const privateKey = "-----BEGIN " + "PRIVATE KEY-----\n" +
	"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\nMzEfYyjiWA4R4/M2bS1GB4t7NXp98C3SC6dVMvDuictGeurT8jNbvJZHtCSuYEvu\n" +
	"-----END " + "PRIVATE KEY-----\n"

func TestASecretIsNeitherShownNorOverwritten(t *testing.T) {
	original := "port: 1\n" + privateKey + "host: a\n"
	c := converse(t, treetest.Files{"deploy.yml": original})
	c.holds(c.read("deploy.yml", "offset", "3", "limit", "1").Content, "!MIIE", "redacted")
	shown := c.read("deploy.yml").Content
	c.holds(c.write("deploy.yml", shown+"more: 1\n"), "error: ", "placeholder")
	c.holds(c.write("copy.yml", shown), "error: ", "placeholder")
	c.holds(c.edit("deploy.yml", shown, shown+"more: 1\n"), "error: ", "placeholder")
	c.holds(c.edit("deploy.yml", "port: 1\n", shown), "error: ", "placeholder")
	c.holds(c.edit("deploy.yml", "port: 1\n\n\nx", "y"), "nearest", "!MIIE")
	c.holds(plan(t, c.tools()[editFile], "path", "deploy.yml", "old_text", "host: a", "new_text", "b").Diff, "-host", "!MzEf")
	c.Expect("deploy.yml", original)
	c.edit("deploy.yml", "port: 1", "port: 2")
	c.Expect("deploy.yml", strings.Replace(original, "1", "2", 1))
}

func TestASubfoldersInstructionsJoinOnce(t *testing.T) {
	c := converse(t, treetest.Files{"AGENTS.md": "root rule", "a/AGENTS.md": "outer rule", "a/b/AGENTS.md": "inner rule", "a/b/x": "1", "c/AGENTS.md": "c rule"})
	c.holds(c.read("a/b/x").Instructions, "outer rule", "inner rule", "!root rule")
	c.holds(c.call(readFile, "path", "a/b/x"), "!rule")
	c.holds(c.write("c/new", "1"), "c rule")
	c.holds(c.edit("c/new", "1", "2"), "Edited", "!rule")
}

func TestALinkSwappedInAfterThePlanIsNotFollowed(t *testing.T) {
	c := converse(t, treetest.Files{"dir/a": "same", "../home/a": "same"})
	read := plan(t, c.tools()[readFile], "path", "dir/a")
	edit := plan(t, c.tools()[editFile], "path", "dir/a", "old_text", "same", "new_text", "other")
	c.Must(os.RemoveAll(c.Path("dir")))
	c.Must(os.Symlink(c.Outside, c.Path("dir")))
	_, readErr := read.Do(t.Context())
	if _, editErr := edit.Do(t.Context()); readErr == nil || editErr == nil {
		t.Fatalf("errors: %v, %v", readErr, editErr)
	}
	c.Expect("../home/a", "same")
}
