package acp

import (
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
)

// changes turns a unified diff into the texts before and after that editors
// draw, a pair for each hunk. A diff that can't be told in full that way, such
// as one that was cut or one of a binary file, is shown as it is.
func changes(root, diff string) []sdk.ToolCallContent {
	if diff == "" {
		return nil
	}
	if content, whole := hunks(root, diff); whole {
		return content
	}
	return []sdk.ToolCallContent{textContent(fenced(plaintext.Reveal(diff)))}
}

func hunks(root, diff string) (content []sdk.ToolCallContent, whole bool) {
	lines, whole := unidiff.Parse(diff)
	var from, to string
	for len(lines) > 0 && whole {
		line := lines[0]
		switch lines = lines[1:]; {
		case line.Kind == unidiff.OldFile:
			from = line.File()
		case line.Kind == unidiff.NewFile:
			to = line.File()
		case line.Kind == unidiff.Hunk && to != "":
			var before, after string
			if before, after, lines = sides(lines); from == "" {
				content = append(content, sdk.ToolDiffContent(absolute(root, to), after))
			} else {
				content = append(content, sdk.ToolDiffContent(absolute(root, to), after, before))
			}
		default:
			whole = line.Kind == unidiff.Other && (strings.HasPrefix(line.Text, "diff ") || strings.HasPrefix(line.Text, "index "))
		}
	}
	return content, whole && len(content) > 0
}

// sides reads the hunk that lines start with.
func sides(lines []unidiff.Line) (before, after string, rest []unidiff.Line) {
	var old, now strings.Builder
	for len(lines) > 0 && lines[0].InHunk() {
		kind, text := lines[0].Kind, lines[0].Text
		if lines = lines[1:]; len(lines) > 0 && lines[0].Kind == unidiff.NoNewline {
			lines = lines[1:]
		} else {
			text += "\n"
		}
		if kind != unidiff.Added {
			old.WriteString(text)
		}
		if kind != unidiff.Removed {
			now.WriteString(text)
		}
	}
	return old.String(), now.String(), lines
}
