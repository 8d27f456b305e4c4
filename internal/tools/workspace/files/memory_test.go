package files_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/rind/rind/internal/tools/workspace/treetest"
)

// editCost returns all that one edit of a 16 MB file allocates, in times the file. Its peak can be no higher.
func editCost(t testing.TB, newline string) float64 {
	text := strings.ReplaceAll(numbered(1_270_000), "\n", newline)
	c := converse(t, treetest.Files{"f": text})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	answer := c.edit("f", "line 650000\n", "changed\n")
	runtime.ReadMemStats(&after)
	c.holds(answer, "Edited f")
	return float64(after.TotalAlloc-before.TotalAlloc) / float64(len(text))
}

func TestAnEditOfALargeFileTakesUnderEightTimesItsSize(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		if cost := editCost(t, newline); cost >= 8 {
			t.Errorf("with %q, an edit allocates %.1f times the file", newline, cost)
		}
	}
}

func BenchmarkEditLargeFile(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(editCost(b, "\n"), "times-the-file")
	}
}
