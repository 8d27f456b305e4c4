package files_test

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/treetest"
	"github.com/rind/rind/llm"
)

func TestEditKeepsTheBytesItDoesNotName(t *testing.T) {
	for name, test := range map[string]struct{ file, old, text, want string }{
		"CRLF":                    {"a\r\nb\r\n", "a\nb", "a\nc", "a\r\nc\r\n"},
		"CRLF quoted":             {"a\r\nb\r\n", "a\r\nb", "a\r\nc", "a\r\nc\r\n"},
		"CRLF, lines added":       {"a\r\nb", "b", "b\nc\nd", "a\r\nb\r\nc\r\nd"},
		"mixed":                   {"a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "a\nb\nX\nd", "a\r\nb\nX\r\nd\n"},
		"mixed, all lines differ": {"a\r\nb\nc\r\n", "a\nb\nc\n", "x\ny\nz\n", "x\r\ny\nz\r\n"},
		"mixed, a line removed":   {"a\r\nb\nc\r\n", "a\nb\nc\n", "a\nc\n", "a\r\nc\r\n"},
		"LF":                      {"a\nb\n", "a\r\nb", "a\r\nc", "a\nc\n"},
		"lone CR":                 {"a\rb\r\n", "b", "c", "a\rc\r\n"},
		"BOM":                     {"\uFEFFa\nb\n", "a\n", "x\n", "\uFEFFx\nb\n"},
		"BOM quoted":              {"\uFEFFa\nb\n", "\uFEFFa", "\uFEFFx", "\uFEFFx\nb\n"},
		"BOM in new_text":         {"\uFEFFa\n", "a", "\uFEFFx", "\uFEFFx\n"},
		"Windows-1252":            {"one\n\n\n\n\n\n\n\n\xa9 caf\xe9\n", "one", "two", "two\n\n\n\n\n\n\n\n\xa9 caf\xe9\n"},
		"GBK":                     {"one\r\n\xd6\xd0\xce\xc4\xa9\x5c\r\n", "one", "1\n2", "1\r\n2\r\n\xd6\xd0\xce\xc4\xa9\x5c\r\n"},
		"UTF-16LE":                {"\xff\xfea\x00\r\x00\n\x00b\x00", "a\nb", "a\né", "\xff\xfea\x00\r\x00\n\x00\xe9\x00"},
		"UTF-16BE":                {"\xfe\xff\x00a\x00b", "a", "😀", "\xfe\xff\xd8\x3d\xde\x00\x00b"},
		"curly quotes nearby":     {"“a” ＝ b \n", "b", "$1", "“a” ＝ $1 \n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, treetest.Files{"f": test.file})
			c.holds(c.edit("f", test.old, test.text), "Edited f")
			c.Expect("f", test.want)
		})
	}
}

func TestAnEditThatMixesIndentationIsNoted(t *testing.T) {
	c := converse(t, treetest.Files{"tabs": "if a:\n\tb\n\tc\n", "spaces": "if a:\n    b\n"})
	c.holds(c.edit("tabs", "\tc", "\td"), "Edited", "!indented")
	c.holds(c.edit("tabs", "\tb", "    x"), "Edited", "with spaces, and the file with tabs")
	c.holds(c.edit("spaces", "    b", "\tx"), "Edited", "with tabs, and the file with spaces")
}

func TestEditRefusals(t *testing.T) {
	for name, test := range map[string]struct {
		file, old, text string
		says            []string
	}{
		"twice":            {"x\ny\nx\n", "x", "z", []string{"2 times", "lines 1, 3", "replace_all"}},
		"overlapping":      {"}\n}\n}\n", "}\n}\n", "z", []string{"2 times"}},
		"empty":            {"x", "", "z", []string{"old_text is empty"}},
		"no difference":    {"x", "x", "x", []string{"the same"}},
		"curly quotes":     {"one\nsay(“hi”)\n", `say("hi")`, "z", []string{"line 2", "U+201C", "U+0022", "say(“hi”)"}},
		"full width":       {"一\n你好，ＡＢ（世界）\n", "你好,AB(世界)", "z", []string{"U+FF0C", "你好，ＡＢ（世界）"}},
		"indentation":      {numbered(30) + "if a {\n\treturn b\n}\n", "if a {\n    return b\n}", "z", []string{"from line 31", "On line 32", "1 tab where old_text has 4 spaces"}},
		"misremembered":    {numbered(30) + "func parseHeader(r Reader) error {\n", "func parseHeaders(r *Reader) {", "z", []string{"from line 31", "func parseHeader(r Reader)"}},
		"in a long line":   {strings.Repeat("filler ", 9000) + "var total=compute(1);", "var total = compute(1)", "z", []string{"total=compute"}},
		"nothing like it":  {"alpha\n", "zzzzzz", "z", []string{"Nothing like it"}},
		"U+FFFD as old":    {"caf\xe9\n", "caf\uFFFD", "z", []string{"not UTF-8"}},
		"U+FFFD as new":    {"a caf\xe9\n", "a ", "\uFFFD", []string{"only ASCII"}},
		"two encodings":    {"a caf\xe9\n", "a ", "é", []string{"only ASCII"}},
		"half a character": {"\x95\x5c\n", `\`, "/", []string{"inside a character"}},
		"binary":           {"a\x00b", "a", "z", []string{"binary"}},
		"broken UTF-16":    {"\xff\xfea\x00\x00\xd8", "a", "z", []string{"binary"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, treetest.Files{"f": test.file})
			answer := c.edit("f", test.old, test.text)
			if c.holds(answer, append(test.says, "error: ")...); len(answer) > 5000 {
				t.Fatalf("the answer has %d bytes", len(answer))
			}
			c.Expect("f", test.file)
		})
	}
}

func TestReplaceAll(t *testing.T) {
	c := converse(t, treetest.Files{"f": "x\r\ny\nx\n"})
	c.holds(c.call(editFile, "path", "f", "old_text", "x", "new_text", "1\n2", "replace_all", "true"), "2 replacements")
	c.Expect("f", "1\r\n2\r\ny\n1\n2\n")
	c.Write("big", strings.Repeat("x", 1<<16))
	c.holds(c.call(editFile, "path", "big", "old_text", "x", "new_text", strings.Repeat("y", 1<<16), "replace_all", "true"), "over 16 MB")
}

func TestRewriteKeepsTheFilesForm(t *testing.T) {
	for name, test := range map[string]struct{ file, text, want string }{
		"BOM":           {"\uFEFFa\n", "b\n", "\uFEFFb\n"},
		"BOM given":     {"\uFEFFa\n", "\uFEFFb\n", "\uFEFFb\n"},
		"CRLF":          {"a\r\n", "b\nc\n", "b\r\nc\r\n"},
		"CRLF given":    {"a\n", "a\r\n", "a\r\n"},
		"mixed":         {"a\r\nb\nc\r\n", "a\nb\nc\nd\n", "a\r\nb\nc\r\nd\r\n"},
		"UTF-16":        {"\xff\xfea\x00", "b", "\xff\xfeb\x00"},
		"emptied":       {"a\r\n", "", ""},
		"never U+FFFD":  {"caf\xe9\n", "caf\uFFFD!\n", "caf\xe9\n"},
		"nothing to do": {"a\r\n", "a\n", "a\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, treetest.Files{"f": test.file})
			c.read("f")
			c.write("f", test.text)
			c.Expect("f", test.want)
		})
	}
}

func TestAUsersEditSurvives(t *testing.T) {
	c := converse(t, treetest.Files{"f": "a\nb\n"})
	c.read("f")
	c.Write("f", "a\nB\n")
	c.holds(c.write("f", "x\n"), "error: ", "read it again")
	c.holds(c.edit("f", "a", "x"), "error: ", "read it again")
	c.read("f")
	c.edit("f", "a", "x")
	c.Expect("f", "x\nB\n")
}

func TestAUsersEditBetweenPlanAndDoSurvives(t *testing.T) {
	c := converse(t, treetest.Files{"read": "a\n", "unread": "a\n"})
	c.read("read")
	actions := []agent.Action{
		plan(t, c.tools()[writeFile], "path", "read", "content", "x"),
		plan(t, c.tools()[editFile], "path", "read", "old_text", "a", "new_text", "x"),
		plan(t, c.tools()[editFile], "path", "unread", "old_text", "a", "new_text", "x"),
		plan(t, c.tools()[writeFile], "path", "new", "content", "x"),
	}
	for _, action := range actions {
		c.Must(os.WriteFile(action.Paths[0], []byte("a\nmine\n"), 0o644))
		if _, err := action.Do(t.Context()); err == nil {
			t.Fatalf("%s went ahead", action.Summary)
		}
	}
	for _, name := range []string{"read", "unread", "new"} {
		c.Expect(name, "a\nmine\n")
	}
}

func TestContentCountsAndTimesDoNot(t *testing.T) {
	c := converse(t, treetest.Files{"f": "a b\n"})
	c.read("f")
	c.Must(os.Chtimes(c.Path("f"), time.Time{}, time.Now().Add(time.Hour)))
	c.edit("f", "a", "1")
	c.edit("f", "b", "2")
	c.Expect("f", "1 2\n")
	c.write("f", "3\n")
	c.Expect("f", "3\n")

	info, err := os.Stat(c.Path("f"))
	c.Must(err)
	c.Write("f", "4\n")
	c.Must(os.Chtimes(c.Path("f"), time.Time{}, info.ModTime()))
	c.holds(c.write("f", "5\n"), "has changed")
}

func TestAnUnreadFileIsNotOverwritten(t *testing.T) {
	c := converse(t, treetest.Files{"f": "a\nb\n", "empty": ""})
	c.holds(c.write("f", "x"), "error: ", "2 lines would be lost")
	c.edit("f", "a", "c")
	c.holds(c.write("f", "x"), "error: ", "have not read")
	c.Expect("f", "c\nb\n")
	c.write("empty", "x")
	c.Expect("empty", "x")
}

func TestShrinkageIsFlaggedAndCanBeUndone(t *testing.T) {
	c := converse(t, treetest.Files{"f": numbered(500)})
	c.read("f")
	abridged := numbered(40) + "// ... rest unchanged\n"
	c.holds(plan(t, c.tools()[writeFile], "path", "f", "content", abridged).Summary, "Warning", "500 lines to 41", "rest unchanged")
	c.holds(plan(t, c.tools()[writeFile], "path", "f", "content", numbered(40)).Summary, "Warning")
	c.holds(plan(t, c.tools()[writeFile], "path", "f", "content", numbered(480)).Summary, "!Warning")
	c.holds(c.write("f", abridged), "Warning", "undo")
	_, err := c.store.Undo(checkpoint.Scope{All: true})
	c.Must(err)
	c.Expect("f", numbered(500))
}

func TestLinksStay(t *testing.T) {
	c := converse(t, treetest.Files{"AGENTS.md": "a long line\n"})
	c.Must(os.Symlink("AGENTS.md", c.Path("CLAUDE.md")))
	c.edit("CLAUDE.md", "a", "one")
	c.Expect("AGENTS.md", "one long line\n")
	if target, _ := os.Readlink(c.Path("CLAUDE.md")); target != "AGENTS.md" {
		t.Fatal("the link is gone")
	}
	c.Must(os.Link(c.Path("AGENTS.md"), c.Path("twin")))
	c.edit("twin", " long", "")
	c.Expect("AGENTS.md", "one line\n")
	c.Expect("twin", "one line\n")
}

func TestALinkOutOfTheProjectIsApprovedByItsRealPath(t *testing.T) {
	c := converse(t, treetest.Files{"../home/notes": "private thought\n"})
	c.Must(os.Symlink("../home/notes", c.Path("link")))
	outside := c.Path("../home/notes")
	// A call that will fail asks too: its error would tell what the file holds.
	for _, args := range [][]string{{"old_text", "private", "new_text", "x"}, {"old_text", "private though!", "new_text", "x"}} {
		action := plan(t, c.tools()[editFile], append(args, "path", "link")...)
		verdict := c.Policy.Gate(t.Context(), &agent.Call{Grants: []string{"edit_file"}, ToolCall: llm.ToolCall{Name: "edit_file"}}, action)
		if verdict.Ruling != agent.Ask || action.Paths[0] != outside {
			t.Fatalf("%+v for %+v", verdict, action)
		}
		c.holds(action.Summary, outside, "!thought")
	}
}

func TestAFailingEditInTheProjectNeedsNoConsent(t *testing.T) {
	c := converse(t, treetest.Files{"f": "a"})
	if action := plan(t, c.tools()[editFile], "path", "f", "old_text", "b", "new_text", "c"); action.Effect != policy.Read {
		t.Fatalf("%+v", action)
	}
}

func TestAReadOnlyFileIsNotReplaced(t *testing.T) {
	c := converse(t, treetest.Files{"f": "a"})
	planned := plan(t, c.tools()[editFile], "path", "f", "old_text", "a", "new_text", "b")
	c.Must(os.Chmod(c.Path("f"), 0o444))
	if _, err := planned.Do(t.Context()); err == nil {
		t.Fatal("a file made read-only after the plan was written")
	}
	c.read("f")
	c.holds(c.edit("f", "a", "b"), "error: ", "read-only")
	c.holds(c.write("f", "b"), "error: ", "read-only")
	c.Expect("f", "a")
}

func TestEditsPlannedTogetherAllLand(t *testing.T) {
	c := converse(t, treetest.Files{"f": "a b c d e f\n"})
	tool := c.tools()[editFile]
	var actions []agent.Action
	for old := range strings.FieldsSeq("a b c d e f") {
		actions = append(actions, plan(t, tool, "path", "f", "old_text", old, "new_text", strings.ToUpper(old)))
	}
	c.Expect("f", "a b c d e f\n")
	var group sync.WaitGroup
	for _, action := range actions {
		group.Go(func() {
			if _, err := action.Do(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	c.Expect("f", "A B C D E F\n")
}

func TestANewFileHasItsDiffAndFolders(t *testing.T) {
	c := converse(t, nil)
	action := plan(t, c.tools()[writeFile], "path", "a/b/new.txt", "content", "one\ntwo")
	if want := "--- /dev/null\n+++ b/a/b/new.txt\n@@ -0,0 +1,2 @@\n+one\n+two\n\\ No newline at end of file\n"; action.Diff != want {
		t.Fatalf("diff:\n%s", action.Diff)
	}
	if len(c.Snapshot()) != 1 {
		t.Fatal("planning made something")
	}
	_, err := action.Do(t.Context())
	c.Must(err)
	c.Expect("a/b/new.txt", "one\ntwo")
	c.holds(c.write("a/b/new.txt/c", "x"), "error: ", "a/b/new.txt/c")
	c.holds(c.write("d/", "x"), "error: ", "folder")
}
