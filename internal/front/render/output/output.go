// Package output picks what to show of a command's output.
package output

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
)

// Of returns the lines that a command wrote, and whether the result is a command's.
func Of(result rind.ToolResult) (lines []string, isCommand bool) {
	var outcome struct {
		Stdout *string `json:"stdout"`
	}
	if json.Unmarshal([]byte(result.Content), &outcome) != nil || outcome.Stdout == nil {
		return nil, false
	}
	return Lines(*outcome.Stdout), true
}

// Lines splits text into clean lines.
func Lines(text string) []string {
	text = strings.TrimRight(plaintext.Clean(text), "\n")
	if text == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
}

// Telling picks at most limit lines of a failed command's output: the last, which
// is usually the summary, then failed tests, other failures and what follows them, then the end.
// A line between the picks counts what was passed over.
func Telling(lines []string, limit int) []string {
	picked := map[int]bool{}
	pick := func(i int) {
		if i >= 0 && i < len(lines) && len(picked) < limit && strings.TrimSpace(lines[i]) != "" {
			picked[i] = true
		}
	}
	pick(len(lines) - 1)
	var failures []int
	for i, line := range lines {
		if reportsFailure(line) {
			failures = append(failures, i)
		}
	}
	for _, i := range failures {
		if namesFailedTest(lines[i]) && len(picked) <= limit/2 {
			pick(i)
		}
	}
	for _, offset := range []int{0, 1, 2} {
		for _, i := range failures {
			if offset == 0 || i+offset < len(lines) && strings.HasPrefix(lines[i+offset], " ") {
				pick(i + offset)
			}
		}
	}
	if len(failures) == 0 || len(lines) <= limit {
		for i := range slices.Backward(lines) {
			pick(i)
		}
	}
	var shown []string
	passed := 0
	for i, line := range lines {
		switch {
		case picked[i] && passed > 0:
			shown = append(shown, fmt.Sprintf("… %s", plaintext.Count(passed, "line")), line)
			passed = 0
		case picked[i]:
			shown = append(shown, line)
		case strings.TrimSpace(line) != "":
			passed++
		}
	}
	return shown
}

// namesFailedTest reports whether a line is a test runner's verdict on one test.
func namesFailedTest(line string) bool {
	return strings.HasPrefix(line, "FAILED ") || strings.HasPrefix(line, "--- FAIL") || strings.HasPrefix(line, "not ok")
}

func reportsFailure(line string) bool {
	line = strings.TrimSpace(line)
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	}
	if starts("ok ", "--- PASS", "=== ", "PASS", "✓", "✔") || strings.Contains(line, " PASSED") || strings.HasSuffix(line, "... ok") {
		return false
	}
	if starts("E  ", "not ok", "✗", "✖", "✕", "●", "Expected", "Received") || strings.Contains(line, "FAIL") {
		return true
	}
	lower := strings.ToLower(line)
	signs := []string{
		"error:", "error[", "error ts", "npm err", "exception:", "panic:", "panicked", "fatal:",
		"assert", " failed", "not found", "undefined:", "***",
	}
	return namesPlace(line) && !strings.Contains(lower, "warning") ||
		slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

// namesPlace reports whether a line starts as a compiler's does, with "file.ext:12:".
func namesPlace(line string) bool {
	file, rest, _ := strings.Cut(line, ":")
	number, _, closed := strings.Cut(rest, ":")
	isFile := strings.Contains(file, ".") && !strings.Contains(file, " ")
	return isFile && closed && number != "" && strings.Trim(number, "0123456789") == ""
}
