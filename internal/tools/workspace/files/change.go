package files

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
)

// A source is a file that is about to be changed.
type source struct {
	document
	path    policy.Path
	version Version
	// read is set if the model has read the file, not only edited it.
	read   bool
	unread spans
}

// A revision is a file's next text, as one of the tools works it out.
type revision struct {
	raw string
	// verb starts the summary; detail ends the model's result.
	verb, detail string
	warning      string
	// whole is set if the model wrote all of the text.
	whole bool
}

type reviser func(source) (revision, error)

// A change is a revision, checked and ready to write.
type change struct {
	source
	revision
	data []byte
	diff unidiff.Diff
}

func (t *tools) plan(name string, revise reviser) (agent.Action, error) {
	path, err := find(t.policy.FindWrite, name)
	if err != nil {
		return agent.Action{}, err
	}
	action := agent.Action{Effect: policy.Write, Paths: []string{path.Abs}}
	planned, err := t.prepare(path, revise)
	if err != nil {
		// The error tells of the file's content, so it too must pass the gate.
		action.Summary = "Look at " + path.Rel + " for a change that can't be made"
		if !path.Outside {
			action.Effect = policy.Read
		}
		action.Do = func(context.Context) (agent.Result, error) { return agent.Result{}, err }
		return action, nil
	}
	action.Summary = planned.summary()
	action.Diff = planned.diff.Text
	action.Do = func(context.Context) (agent.Result, error) { return t.apply(planned, revise) }
	return action, nil
}

func (t *tools) prepare(path policy.Path, revise reviser) (c change, err error) {
	c.path = path
	c.version, err = Current(path.Abs)
	if err == nil {
		c.document, err = parse(c.version.Data)
	}
	if err != nil {
		return c, fmt.Errorf("%s can't be changed: %w", path.Rel, err)
	}
	known := t.seen.get(path.Rel)
	c.read, c.unread = known.read, known.unread
	switch {
	case c.version.ReadOnly():
		return c, fmt.Errorf("%s is read-only; ask the user whether to make it writable", path.Rel)
	case c.version.Exists && known.hash != "" && known.hash != c.version.Hash():
		return c, stale(path)
	}
	c.revision, err = revise(c.source)
	if err != nil {
		return c, err
	}
	c.data = c.encode(c.raw)
	if len(c.data) > content.MaxFile {
		return c, tooLarge(path)
	}
	oldName, newName := "a/"+path.Rel, "b/"+path.Rel
	if path.Outside {
		oldName, newName = path.Rel, path.Rel
	}
	if !c.version.Exists {
		oldName = "/dev/null"
	}
	c.diff = unidiff.Make(oldName, newName, c.source.raw, c.raw)
	c.diff.Text = t.policy.Redact(strings.ToValidUTF8(c.diff.Text, "\uFFFD"))
	return c, nil
}

func stale(path policy.Path) error {
	return fmt.Errorf("%s has changed since you last read it, and is left as it is; read it again, then redo your change", path.Rel)
}

func tooLarge(path policy.Path) error {
	return fmt.Errorf("%s would be over %d MB, the most that a file tool writes", path.Rel, content.MaxFile>>20)
}

func (c change) summary() string {
	summary := fmt.Sprintf("%s %s (+%d -%d)", c.verb, c.path.Rel, c.diff.Added, c.diff.Removed)
	if c.warning != "" {
		summary += ". Warning: " + c.warning
	}
	return summary
}

func (t *tools) apply(c change, revise reviser) (agent.Result, error) {
	t.changing.Lock()
	defer t.changing.Unlock()
	if err := content.Unmoved(t.policy, c.path); err != nil {
		return agent.Result{}, err
	}
	if c.version.Equal(Version{Exists: true, Data: c.data}) {
		return agent.Result{Content: c.path.Rel + " already has this content.", Summary: "no change"}, nil
	}
	err := t.writer.Write(c.path, c.version, c.data)
	if errors.Is(err, ErrChanged) && !c.whole && t.seen.get(c.path.Rel).hash != "" {
		// If the other change was this conversation's, an edit planned beside it still stands.
		planned := c
		c, err = t.prepare(c.path, revise)
		if err != nil {
			return agent.Result{}, err
		}
		if c.diff.Added != planned.diff.Added || c.diff.Removed != planned.diff.Removed {
			return agent.Result{}, stale(c.path)
		}
		err = t.writer.Write(c.path, c.version, c.data)
	}
	if errors.Is(err, ErrChanged) {
		return agent.Result{}, stale(c.path)
	}
	if err != nil {
		return agent.Result{}, fmt.Errorf("write %s: %w", c.path.Rel, err)
	}
	known := entry{hash: Version{Exists: true, Data: c.data}.Hash(), read: c.read || c.whole}
	if !c.whole {
		known.unread = c.unread.moved(c.source.raw, c.raw)
	}
	// If this is lost, the next change asks for a fresh read.
	_ = t.seen.put(c.path.Rel, known)
	result := agent.Result{Content: c.detail, Summary: fmt.Sprintf("+%d -%d", c.diff.Added, c.diff.Removed)}
	if c.warning != "" {
		result.Content += "\nWarning: " + c.warning +
			". If that is a mistake, write the full text, or tell the user that /undo takes it back."
		result.Summary += ". Warning: " + c.warning + "; /undo takes it back"
	}
	if text := t.nested.For(c.path); text != "" {
		result.Content += "\n\n" + text
	}
	return result, nil
}

// admit checks text that the model wants written in place of old.
func (s source) admit(text, old string) error {
	if policy.HasPlaceholder(text) && !policy.HasPlaceholder(old) {
		return fmt.Errorf("%s is unchanged: your text holds the placeholder for a secret, which must not be written in its place; "+
			"use edit_file on the text around it", s.path.Rel)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) && s.legacy() {
		return fmt.Errorf("%s is unchanged: it is not UTF-8, so only ASCII can be written to it; "+
			"edit around its other characters, or ask the user about converting it", s.path.Rel)
	}
	return nil
}
