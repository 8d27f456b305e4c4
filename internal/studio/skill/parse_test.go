package skill

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("---\nname: a\ndescription: Use when: b\nvariables:\n  x: 1\n  y: {options: [a]}\n---\nBody {{x}}")
	f.Add("\n---\ndescription: &a |\n  b\nname: *a\n---\n---\n")
	f.Add("---\n---")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parse(text, "folder")
		if err != nil {
			return
		}
		if strings.ContainsAny(doc.Name, `/\. `) || doc.Name == "" || doc.Description == "" || strings.Contains(doc.Description, "\n") ||
			doc.body == "" || !strings.Contains(text, doc.body) {
			t.Errorf("%q gave %+v", text, doc)
		}
	})
}
