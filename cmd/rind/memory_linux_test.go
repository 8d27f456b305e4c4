package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// BenchmarkPeakOfALargeEdit measures a whole run: a read, the edit, its checkpoint and the turn's diff.
func BenchmarkPeakOfALargeEdit(b *testing.B) {
	for name, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		b.Run(name, func(b *testing.B) {
			var worst float64
			for b.Loop() {
				worst = max(worst, peakOfEdit(b, newline))
			}
			b.ReportMetric(worst, "times-the-file")
			if worst >= 8 {
				b.Errorf("the peak is %.1f times the file; the target is under 8", worst)
			}
		})
	}
}

func peakOfEdit(t testing.TB, newline string) float64 {
	const size = 16_000_000
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("read_file", `{"path": "f", "limit": 5}`),
		llmtest.Use("edit_file", `{"path": "f", "old_text": "first", "new_text": "changed"}`),
		llmtest.Say("Done."),
	}})
	// A child's peak counts its parent's, so the file is never in this process.
	line := "some text" + strings.TrimSuffix(newline, "\n")
	b.shell(fmt.Sprintf("{ echo first; yes '%s' | head -c %d; } >f", line, size))
	cmd := b.command("--mode", "trusted", "-p", "Change the first line")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	wantParts(t, b.shell("head -n 1 f"), "changed")
	peakKB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return float64(peakKB) * 1024 / size
}
