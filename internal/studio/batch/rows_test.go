package batch

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func show(rows []Row, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, row := range rows {
		if row.Err != nil {
			parts = append(parts, fmt.Sprintf("%d bad", row.Number))
		} else {
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", row.Number, row.Text(), row.Skill, row.Space)))
		}
	}
	return strings.Join(parts, " | ")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ ext, text, want string }{
		{".txt", "\uFEFFa cat, asleep\r\n\r\n# later\r\n#food at \"noon\"\r\na\u2028b\r\n\x1a", "1 a cat, asleep | 4 #food at \"noon\" | 5 a\u2028b"},
		{".txt", "a cat\nprompt\na dog", "1 a cat | 2 prompt | 3 a dog"},
		{".txt", "a cat\ntext, big and red\na dog", "1 a cat | 2 text, big and red | 3 a dog"},
		{".txt", "\xff\xfei\x00n\x00t\x00e\x00n\x00t\x00\t\x00n\x00\n\x00a\x00\t\x001\x00", "2 a\nn: 1"},
		{".csv", "Intent,Skill,Space ID,Aspect Ratio\n\"a cat, asleep\",comic,pets,4:5\n", "2 a cat, asleep\naspect_ratio: 4:5 comic pets"},
		{".csv", "sep=;\nPosts for May;;\n;;\n PROMPT ;topic;\na cat, asleep;pets;\n;;\na dog\n", "5 a cat, asleep\ntopic: pets | 7 a dog"},
		{".csv", "Prompts\n\nintent,skill\na cat,comic\nintent,skill\na dog,\n", "4 a cat comic | 6 a dog"},
		{".csv", "#,提示词,技能\n1,夜市烤串，有烟,comic\n", "2 夜市烤串，有烟\ncolumn_1: 1 comic"},
		{".tsv", "skill\tintent\n\ta cat\n", "2 a cat"},
		{".csv", "intent\na cat, asleep\n\"two\nlines\"\na 12\" pizza\n", "2 a cat, asleep | 3 two\nlines | 4 a 12\" pizza"},
		{".csv", "intent , skill\n\"a, b\" , comic\n", "2 a, b comic"},
		{".csv", "intent,skill\n\"open,x\na dog,\n\"a, b\",\n,comic\na,b,c\n", "2 bad | 3 a dog | 4 a, b | 5 bad | 6 bad"},
		{".csv", "a sleeping cat\n\"a dog, awake\"\n", "1 a sleeping cat | 2 a dog, awake"},
		{".csv", "idea\na cat\n", "row 1 is not a header"},
		{".csv", "a cat;comic\n", "row 1 is not a header"},
		{".csv", "intent,Intent\na,b\n", "twice"},
		{".csv", "intent\n\xc0\xcf\xcd\xf5\n", "line 2 is not UTF-8"},
		{".xlsx", "PK\x03\x04", "workbook"},
		{".csv", "选题\n\xc0\xcf\xcd\xf5\n", "--encoding gbk"},
		{".csv", "五月计划\n序号,标题,选题\n1,臭,臭豆腐\n", "3 臭豆腐\n序号: 1\n标题: 臭"},
		{".csv", "选题,描述\n豆腐,夜市\n", "2 夜市\n选题: 豆腐"},
		{".txt", "标题\n臭豆腐\n", "2 臭豆腐"},
		{".txt", "{\\rtf1\\ansi\n\\f0 a cat\\\n}", "plain text"},
		{".xls", "x", ".xlsx"},
		{".numbers", "x", ".xlsx"},
		{".ods", "x", ".xlsx"},
		{".xlsx", "\xd0\xcf\x11\xe0", "no password"},
		{".txt", "a cat\n---\n- a dog\n", "1 a cat | 3 - a dog"},
		{".md", "# May\nNotes.\n\n| **Intent** | Skill |\n|:--|---|\n| \"a\" \\| b<br>c | comic |\n| | |\n\nBye", "6 \"a\" | b\nc comic"},
		{".txt", "intent | n\n--- | ---\na | 1\n\n|who|\n|-|\n|me|\n\n|选题|\n|-|\n|b|\n|-|\n|c|\n|-|\n|d|e|", "3 a\nn: 1 | 11 b | 13 c | 15 bad"},
		{".txt", "| idea |\n|---|\n| a cat |\n", "line 1 has no intent column"},
		{".csv", "intent\n\"draw\n|a|\n|-|\n|b|\"\n", "2 draw\n|a|\n|-|\n|b|"},
		{".csv", "```csv\nintent,n\na cat,1\nTotal,1\n```\n", "3 a cat\nn: 1"},
		{".jsonl", "```json\n\"a\"\n```\n", "2 a"},
		{".csv", "intent\n", "no rows"},
		{".txt", strings.Repeat("a\n", MaxRows+1), "over 10000 rows"},
		{".txt", strings.Repeat("a", MaxRow+1) + "\nb", "1 bad | 2 b"},
		{".jsonl", "{\"Intent\":\"a\",\"characters\":[\"x\",\"y\"],\"n\":2,\"skill\":null}\n\n\"b\"\n", "1 a\ncharacters: x, y\nn: 2 | 3 b"},
		{".jsonl", "{\"intent\":\"a\",\n{\"intent\":\"b\"},\n{\"intent\":3}\n[\"c\"]\n3 cats\n{}\n// note\n{\"intent\":\"d\"}", "1 bad | 2 b | 3 bad | 4 bad | 5 bad | 6 bad | 8 d"},
		{".json", "[\n  {\n    \"intent\": \"a\"\n  },\n  \"b\"\n]\n", "2 a | 5 b"},
		{".jsonl", "{\n  \"intent\": a,\n  \"x\": [\n    \"y\"\n  ]\n}\n{\"intent\":\"b\"}", "1 bad | 7 b"},
		{".txt", "{\"intent\":\"a\"}\n", "1 a"},
	} {
		path := filepath.Join(t.TempDir(), "rows"+c.ext)
		if err := os.WriteFile(path, []byte(c.text), 0o644); err != nil {
			t.Fatal(err)
		}
		rows, err := ReadFile(path, ReadOptions{})
		if got := show(rows, err); got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%s %.100q:\n got %.200q\nwant %q", c.ext, c.text, got, c.want)
		}
	}
}

func TestAnyCellSurvivesAnySeparator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		intents := rapid.SliceOfN(rapid.StringMatching(`[a#"老]([a ,;|"\t\n老]{0,8}[a"])?a`), 1, 5).Draw(t, "intents")
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.RuneFrom([]rune(",;\t|")).Draw(t, "comma")
		_ = writer.Write([]string{"skill", "intent"})
		for _, intent := range intents {
			_ = writer.Write([]string{"s", intent})
		}
		writer.Flush()
		rows, err := parse(text.String(), ".csv")
		if err != nil || len(rows) != len(intents) {
			t.Fatal(show(rows, err))
		}
		for i, row := range rows {
			if row.Intent != intents[i] || row.Number != i+2 {
				t.Fatal(show(rows, err))
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("title\nintent;skill\n\"a\nb\";c\n\"open")
	f.Add("[{\"intent\":\"a\"},\"b\"]")
	f.Add("{\"intent\":\"a\"\n  x\n}\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, ext := range []string{".txt", ".csv", ".jsonl"} {
			rows, _ := parse(text, ext)
			keys, last := map[string]bool{}, 1
			for _, row := range rows {
				if keys[row.key] || row.Number < last || row.Number > 1+strings.Count(text, "\n") || row.Err == nil && row.Intent == "" {
					t.Fatalf("%s: %+v", ext, rows)
				}
				keys[row.key], last = true, row.Number
			}
		}
	})
}
