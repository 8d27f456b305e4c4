package unidiff_test

import (
	"reflect"
	"testing"

	"github.com/rind/rind/internal/base/unidiff"
)

func TestSectionsReadGitsHeaders(t *testing.T) {
	const diff = `diff --git a/my b/notes.txt b/my b/notes.txt
old mode 100644
new mode 100755
diff --git a/old name.go "b/\346\226\260\tname.go"
similarity index 100%
rename from old name.go
rename to "\346\226\260\tname.go"
diff --git "a/lo\"go.png" "b/lo\"go.png"
new file mode 100644
index 0000000..1111111
Binary files /dev/null and "b/lo\"go.png" differ
diff --git a/gone b/gone
deleted file mode 100644
--- a/gone
+++ /dev/null
@@ -1 +0,0 @@
-diff --git a/x b/x
\ No newline at end of file
--- a/q.sql
+++ b/q.sql
@@ -7 +7 @@
--- old comment
+++ counter
[9 bytes left out]
`
	want := []unidiff.Section{
		{Git: true, OldPath: "my b/notes.txt", NewPath: "my b/notes.txt", OldMode: "100644", NewMode: "100755"},
		{Git: true, OldPath: "old name.go", NewPath: "新\tname.go"},
		{Git: true, NewPath: `lo"go.png`, NewMode: "100644", Binary: true},
		{Git: true, OldPath: "gone", OldMode: "100644", Removed: 1, Lines: []unidiff.Line{
			{Kind: unidiff.Hunk, Text: "@@ -1 +0,0 @@"},
			{Kind: unidiff.Removed, Number: 1, Text: "diff --git a/x b/x"},
			{Kind: unidiff.NoNewline, Text: `\ No newline at end of file`},
		}},
		{OldPath: "q.sql", NewPath: "q.sql", Added: 1, Removed: 1, Lines: []unidiff.Line{
			{Kind: unidiff.Hunk, Text: "@@ -7 +7 @@"},
			{Kind: unidiff.Removed, Number: 7, Text: "-- old comment"},
			{Kind: unidiff.Added, Number: 7, Text: "++ counter"},
			{Kind: unidiff.Other, Text: "[9 bytes left out]"},
		}},
	}
	if got := unidiff.Sections(diff); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
