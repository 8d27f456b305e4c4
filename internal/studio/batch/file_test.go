package batch

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWorkbooks(t *testing.T) {
	for _, c := range []struct{ file, sheet, want string }{
		{"plan", "", "4 臭豆腐\n两行\nn: 3\nwhen: 2026-05-01  stall | 6 2026\nn: 0.3\nwhen: 2026-05-02 18:30 | " +
			"7 a ratio\ncolumn_6: true\nn: 25%\nwhen: 9:16 | 8 bad | 9 bad | 11 local formats\nn: 5\nwhen: 2026-05-03"},
		{"plan", "old", "2 an old cat"},
		{"plan", "July", "the sheets are: Read me, 五月, Old"},
		{"shared", "", "2 a bold cat comic | 3 two\nlines comic"},
		{"inline", "", "May, June each have an intent column; choose one with --sheet"},
		{"inline", "May", "2 a bold cat\nwhen: 2026-05-01"},
		{"inline", "June", "2 a dog"},
		{"inline", "Bare", "1 a sleeping cat | 2 a dog"},
	} {
		rows, err := ReadFile(filepath.Join("testdata", c.file+".xlsx"), ReadOptions{Sheet: c.sheet})
		got := show(rows, err)
		if got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%s %s:\n got %q\nwant %q", c.file, c.sheet, got, c.want)
		}
	}
}

// withPart returns plan.xlsx with one part replaced, or left out if content is empty.
func withPart(t *testing.T, name, content string) []byte {
	t.Helper()
	source, err := zip.OpenReader(filepath.Join("testdata", "plan.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range source.File {
		if file.Name != name {
			_ = archive.Copy(file)
		}
	}
	if content != "" {
		part, _ := archive.Create(name)
		_, _ = io.WriteString(part, content)
	}
	_ = archive.Close()
	return out.Bytes()
}

func TestOddAndDamagedWorkbooks(t *testing.T) {
	const sheet = "xl/worksheets/sheet2.xml"
	const header = `<worksheet><row><c t="inlineStr"><is><t>intent</t></is></c></row>`
	for _, c := range []struct{ part, content, want string }{
		{sheet, strings.Repeat(" ", 33<<20), "unpacks to over 32 MB"},
		{sheet, header + "<row><c>", "can't be read"},
		{sheet, header + `<row><c t="s"><v>-1</v></c></row><row><c r="XFD3"><v>1</v></c></row></worksheet>`, "2 bad | 3 bad"},
		{sheet, header + `<row><c t="inlineStr"><is><t>猫</t><rPh><t>ネコ</t></rPh></is></c></row></worksheet>`, "2 猫"},
		{sheet, header + strings.Repeat("<row><c><v>1</v></c></row>", 2*MaxRows) + "</worksheet>", "over 10000 rows"},
		{"xl/workbook.xml", "", "save or export it as an Excel workbook"},
	} {
		rows, err := ReadOptions{}.parse(withPart(t, c.part, c.content), ".xlsx")
		got := show(rows, err)
		if got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%.120q:\n got %.200q\nwant %q", c.content, got, c.want)
		}
	}
}

func TestANamedEncoding(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"GBK", "\xd1\xa1\xcc\xe2\r\n\xc0\xcf\xcd\xf5\r\n", "2 老王"},
		{"gb18030", "\x94\x39\xfc\x36", "1 😀"},
		{"big5", "\xa6\xd1\xa4\xfd", "1 老王"},
		{"Shift_JIS", "\x94\x4c", "1 猫"},
		{"euc-kr", "\xb0\xed\xbe\xe7\xc0\xcc", "1 고양이"},
		{"windows-1252", "caf\xe9", "1 café"},
		{"gbk", "\uFEFF老王", "1 老王"},
		{"gbk", "a\ncaf\xe9\n", "line 2 is not gbk text"},
	} {
		codec, err := ParseEncoding(c.name)
		path := filepath.Join(t.TempDir(), "rows.txt")
		_ = os.WriteFile(path, []byte(c.data), 0o644)
		got := show(ReadFile(path, ReadOptions{Encoding: codec}))
		if err != nil || !strings.HasPrefix(strings.TrimPrefix(got, path+": "), c.want) {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
	_, err := ParseEncoding("ebcdic")
	if !strings.Contains(fmt.Sprint(err), "gbk") {
		t.Error(err)
	}
}
