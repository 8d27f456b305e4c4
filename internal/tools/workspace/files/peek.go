package files

import (
	"context"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

// Peek returns what read_file would for a file that the user attaches, and
// records nothing. markRead records it, once the model is sure to get it.
func Peek(ctx context.Context, p *policy.Policy, conversationDir, name string) (result agent.Result, markRead func(), err error) {
	t := newTools(p, nil, conversationDir)
	markRead = func() {}
	path, err := find(p.Find, name)
	if err != nil {
		return agent.Result{}, markRead, err
	}
	result, err = t.read(ctx, path, readArgs{}, func(path policy.Path, seen reading) (string, error) {
		markRead = func() { _, _ = t.noteRead(path, seen) } // a lost record only makes the model read again
		return t.nested.Peek(path), nil
	})
	return result, markRead, err
}
