package files_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func randomText(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func TestAnEditChangesOnlyItsRange(t *testing.T) {
	c := converse(t, nil)
	for seed := range uint64(240) {
		random := rand.New(rand.NewPCG(seed, 2))
		endings := [][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}[seed%3]
		inside := append([]string{"a", "b ", "\t", "word"}, endings...)
		around := append([]string{"é", "日", "“", "\rx", "  "}, inside...)
		encode := func(text string) string { return text }
		switch seed / 3 % 4 {
		case 1:
			encode = func(text string) string { return "\uFEFF" + text }
		case 2:
			around = append(around, "\xa9 ", "\x95\x5c ")
		case 3:
			encode = func(text string) string {
				encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
				return encoded
			}
		}
		before, after := randomText(random, 40, around...)+endings[0], randomText(random, 40, around...)
		old := "#" + randomText(random, 20, inside...) + "#"
		text := toLF(randomText(random, 20, inside...))
		if random.IntN(2) == 0 { // as in most edits, some of the old text is repeated
			text = toLF(old)[:random.IntN(len(toLF(old)))] + text
		}
		name := fmt.Sprint("f", seed)
		c.Write(name, encode(before+old+after))
		c.holds(c.edit(name, toLF(old), text), "Edited")

		data, err := os.ReadFile(c.Path(name))
		c.Must(err)
		got := string(data)
		if len(endings) == 1 {
			c.Expect(name, encode(before+strings.ReplaceAll(text, "\n", endings[0])+after))
			continue
		}
		head, tail := encode(before), strings.TrimPrefix(encode("."+after), encode("."))
		middle, ok1 := strings.CutPrefix(got, head)
		middle, ok2 := strings.CutSuffix(middle, tail)
		if !ok1 || !ok2 || toLF(strings.ReplaceAll(middle, "\x00", "")) != text {
			t.Fatalf("seed %d: replacing %q with %q between %q and %q gave %q", seed, old, text, before, after, got)
		}
	}
}

// Git must take each diff at its word: strictly, and with the same result as the tool.
func TestGitAppliesTheDiff(t *testing.T) {
	c := converse(t, nil)
	var patch strings.Builder
	want := treetest.Files{}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 3))
		name, before := fmt.Sprint("f", seed), numbered(1+random.IntN(60))
		for line := range strings.Lines(before) {
			want[name] += []string{"", "new\n", "new\n" + line, line}[min(random.IntN(25), 3)]
		}
		want[name] += randomText(random, 2, "no newline") + randomText(random, 2, "end\n")
		if want[name] == before {
			want[name] = "first\n" + before
		}
		c.Write(name, before)
		c.read(name)
		diff := plan(t, c.tools()[writeFile], "path", name, "content", want[name]).Diff
		checkNewLineNumbers(t, diff, want[name])
		patch.WriteString(diff)
	}
	c.Write("../patch", patch.String())
	c.Git("apply", "../patch")
	for name, text := range want {
		c.Expect(name, text)
	}
}

func checkNewLineNumbers(t *testing.T, diff, after string) {
	t.Helper()
	lines, at := strings.Split(after, "\n"), 0
	for _, line := range strings.Split(strings.TrimSuffix(diff, "\n"), "\n")[2:] {
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line[strings.Index(line, "+"):], "+%d", &at)
		case ' ', '+':
			if at++; lines[at-2] != line[1:] {
				t.Fatalf("line %d is %q, not as in:\n%s", at-1, lines[at-2], diff)
			}
		}
	}
}
