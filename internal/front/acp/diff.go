package acp

import (
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/review"
)

// changes turns a unified diff into the texts before and after that editors
// draw, a pair for each hunk. Renames, modes and binary files have no such form,
// so a list of the files says them. A diff that was cut is shown as it is.
func changes(root, diff string) []sdk.ToolCallContent {
	if diff == "" {
		return nil
	}
	asItIs := []sdk.ToolCallContent{textContent(fenced(plaintext.Reveal(diff)))}
	if _, whole := unidiff.Parse(diff); !whole {
		return asItIs
	}
	files := unidiff.Sections(diff)
	var content []sdk.ToolCallContent
	if slices.ContainsFunc(files, needsWords) {
		list := review.List(new(cells.Look), files)
		content = append(content, textContent(fenced(strings.Join(list, "\n"))))
	}
	for _, file := range files {
		pairs, whole := hunks(root, file)
		if !whole {
			return asItIs
		}
		content = append(content, pairs...)
	}
	return content
}

// needsWords reports whether a file's hunks leave something untold.
func needsWords(file unidiff.Section) bool {
	return file.NewPath == "" || file.Copied || file.Renamed() || len(file.Lines) == 0 || review.Remarks(file) != ""
}

func hunks(root string, file unidiff.Section) (content []sdk.ToolCallContent, whole bool) {
	path := absolute(root, file.Path())
	for lines := file.Lines; len(lines) > 0; {
		if lines[0].Kind != unidiff.Hunk {
			return nil, false
		}
		var before, after string
		before, after, lines = sides(lines[1:])
		if file.OldPath == "" {
			content = append(content, sdk.ToolDiffContent(path, after))
		} else {
			content = append(content, sdk.ToolDiffContent(path, after, before))
		}
	}
	return content, file.Path() != ""
}

// sides reads the hunk that lines start with.
func sides(lines []unidiff.Line) (before, after string, rest []unidiff.Line) {
	var old, now strings.Builder
	for len(lines) > 0 && lines[0].InHunk() {
		kind, text := lines[0].Kind, lines[0].Text
		lines = lines[1:]
		if len(lines) > 0 && lines[0].Kind == unidiff.NoNewline {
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
