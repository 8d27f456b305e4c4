package acp

import (
	"fmt"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind/internal/plaintext"
)

// changes turns a unified diff into the texts before and after that editors
// draw, a pair for each hunk. A diff that can't be told in full that way, such
// as one that was cut or one of a binary file, is shown as it is.
func changes(root, diff string) []sdk.ToolCallContent {
	if diff == "" {
		return nil
	}
	if content, whole := hunks(root, strings.SplitAfter(strings.TrimSuffix(diff, "\n")+"\n", "\n")); whole {
		return content
	}
	return []sdk.ToolCallContent{textContent(fenced(plaintext.Reveal(diff)))}
}

func hunks(root string, lines []string) (content []sdk.ToolCallContent, whole bool) {
	var from, to string
	for len(lines) > 1 { // the last is empty
		line := strings.TrimSuffix(lines[0], "\n")
		lines = lines[1:]
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "diff", "index":
		case "---":
			from = fileName(rest, "a/")
		case "+++":
			to = fileName(rest, "b/")
		case "@@":
			var before, after string
			if before, after, lines, whole = hunk(line, lines); !whole || to == "" {
				return nil, false
			}
			if from == "" {
				content = append(content, sdk.ToolDiffContent(absolute(root, to), after))
			} else {
				content = append(content, sdk.ToolDiffContent(absolute(root, to), after, before))
			}
		default:
			return nil, false
		}
	}
	return content, len(content) > 0
}

// fileName reads a header's path, which is empty for a file that isn't there.
func fileName(field, side string) string {
	field, _, _ = strings.Cut(field, "\t")
	if unquoted, err := strconv.Unquote(field); err == nil {
		field = unquoted
	}
	if field == "/dev/null" {
		return ""
	}
	return strings.TrimPrefix(field, side)
}

// hunk reads as many lines as its header counts, so a removed line that starts
// with "-- " is not taken for the next file's header.
func hunk(header string, lines []string) (before, after string, rest []string, whole bool) {
	var oldRange, newRange string
	if _, err := fmt.Sscanf(header, "@@ -%s +%s", &oldRange, &newRange); err != nil {
		return "", "", nil, false
	}
	var old, now strings.Builder
	oldLeft, newLeft := count(oldRange), count(newRange)
	for (oldLeft > 0 || newLeft > 0) && len(lines) > 1 {
		mark, text := lines[0][0], lines[0][1:]
		if lines = lines[1:]; strings.HasPrefix(lines[0], `\`) { // No newline at end of file
			text, lines = strings.TrimSuffix(text, "\n"), lines[1:]
		}
		if !strings.ContainsRune(" -+", rune(mark)) {
			return "", "", nil, false
		}
		if mark != '+' {
			old.WriteString(text)
			oldLeft--
		}
		if mark != '-' {
			now.WriteString(text)
			newLeft--
		}
	}
	return old.String(), now.String(), lines, oldLeft == 0 && newLeft == 0
}

// count reads the length of "start,length", which is one when left out.
func count(lineRange string) int {
	_, length, given := strings.Cut(lineRange, ",")
	if !given {
		return 1
	}
	n, err := strconv.Atoi(length)
	if err != nil {
		return -1
	}
	return n
}
