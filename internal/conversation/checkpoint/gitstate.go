package checkpoint

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

const (
	headMoved = "A command moved git's HEAD, as a commit or a checkout does; undo takes back only the files."
	restaged  = "A command changed what is staged in git; undo takes back only the files."

	headAdvice = "To take git back too, find the earlier commit with `git reflog`, then run `git reset COMMIT`, " +
		"or `git switch BRANCH` if the branch changed."
	stagedAdvice = "`git status` shows what is staged; `git restore --staged .` unstages all of it, and changes no file."
)

// A gitState is what a command can change in the repository that undo leaves. It is zero without one.
type gitState struct {
	Head   string `json:"head"`
	Staged uint32 `json:"staged"`
}

// gitState also returns the stat of whichever of its files changed last.
func (s *Store) gitState() (state gitState, newest stat) {
	repo := s.ownRepository(context.Background())
	if repo == nil {
		return gitState{}, stat{}
	}
	newest = repo.indexStat
	read := func(dir, name string) string {
		path := filepath.Join(dir, name)
		if info, _ := lstat(path); info.changed > newest.changed {
			newest = info
		}
		return strings.TrimSpace(readText(path))
	}
	head := read(repo.gitDir, "HEAD")
	if ref, symbolic := strings.CutPrefix(head, "ref: "); symbolic && filepath.IsLocal(ref) {
		commit := read(repo.commonDir, ref)
		if commit == "" {
			commit = packedRef(read(repo.commonDir, "packed-refs"), ref)
		}
		head += " " + commit
	}
	return gitState{Head: identify([]byte(head)).String(), Staged: repo.index.sum}, newest
}

func packedRef(packed, ref string) string {
	for line := range strings.Lines(packed) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == ref {
			return commit
		}
	}
	return ""
}

// noteGit records that a span changed HEAD or what is staged.
func (s *Store) noteGit(span spanRecord, until deadline) error {
	now, newest := s.gitState()
	if span.Git == (gitState{}) || now == (gitState{}) || now == span.Git || until.missedBy(newest) {
		return nil
	}
	sentence := restaged
	if now.Head != span.Git.Head {
		sentence = headMoved
	}
	return s.add(&step{Turn: span.Turn, Span: span.id(), LeftOut: []string{sentence}})
}

// withGitAdvice adds what to do about the changes in git that a report's notes tell of.
func withGitAdvice(notes []string) []string {
	tells := func(sentence string) bool {
		return slices.ContainsFunc(notes, func(note string) bool { return strings.HasSuffix(note, sentence) })
	}
	switch {
	case tells(headMoved):
		return append(notes, headAdvice)
	case tells(restaged):
		return append(notes, stagedAdvice)
	}
	return notes
}
