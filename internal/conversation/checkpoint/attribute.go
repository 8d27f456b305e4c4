package checkpoint

import (
	"context"
	"fmt"
)

// checkpoint brings the tree up to date. What changed is the newest open span's, or else the user's.
func (s *Store) checkpoint(ctx context.Context, options scanOptions) error {
	old := s.loadTree()
	if open := s.openSpans(); len(open) > 0 && old != nil {
		return s.attribute(ctx, open[len(open)-1], options, 0)
	}
	next, err := s.scan(ctx, old, options)
	if err != nil {
		return err
	}
	return s.advance(old, next)
}

// settleSpans records what open spans have changed so far, so that the next step comes after that.
func (s *Store) settleSpans() error {
	if len(s.openSpans()) == 0 {
		return nil
	}
	return s.checkpoint(context.Background(), scanOptions{})
}

// attribute records what changed since the last scan as a span's, up to a deadline if it has one.
func (s *Store) attribute(ctx context.Context, span spanRecord, options scanOptions, until deadline) error {
	old := s.loadTree()
	if old == nil {
		return fmt.Errorf("%s was removed or damaged while it ran", s.shown(s.treePath()))
	}
	options.duringSpan = true
	next, err := s.scan(ctx, old, options)
	if err != nil {
		return err
	}
	later, err := s.loadSteps(func(f stepFile) bool { return f.seq > old.Seq })
	if err != nil {
		return err
	}
	claimed := map[string]entry{}
	for _, st := range later {
		for _, c := range st.Changes {
			if c.Before != c.After {
				claimed[c.Path] = c.After
			}
		}
	}
	found := compare(old, next, claimed)
	late := found.dropLate(until, old, next)
	s.takeCopies(ctx, found)
	st := &step{Turn: span.Turn, Span: span.id(), Changes: found.sorted(), LeftOut: found.leftOut(next.Narrow)}
	if late != nil {
		st.LeftOut = append(st.LeftOut, latePrefix+someOf(late)+".")
	}
	for i := range st.Changes {
		st.Changes[i].Stamp = s.stamp
	}
	if len(st.Changes) > 0 || len(st.LeftOut) > 0 {
		if err := s.add(st); err != nil {
			return err
		}
	}
	return s.advance(old, next)
}

// takeCopies copies from the repository what the changes need, since git may
// drop it later. A change whose content can't be had is left out.
func (s *Store) takeCopies(ctx context.Context, found *comparison) {
	store := s.objects()
	lacks := func(e entry) bool { return e.ID != "" && !store.has(e.ID, e.Size) }
	var wanted []string
	for _, c := range found.changes {
		for _, e := range []entry{c.Before, c.After} {
			if lacks(e) {
				wanted = append(wanted, e.ID)
			}
		}
	}
	if wanted == nil {
		return
	}
	if repo := s.ownRepository(ctx); repo != nil && repo.lender != nil {
		repo.lender.copyBlobs(context.WithoutCancel(ctx), wanted, store)
	}
	for name, c := range found.changes {
		if lacks(c.Before) || lacks(c.After) {
			delete(found.changes, name)
			found.omitted[unreadable] = append(found.omitted[unreadable], name)
		}
	}
}

// advance makes next the stored tree.
func (s *Store) advance(old, next *tree) error {
	files, err := s.stepFiles()
	if err != nil {
		return err
	}
	next.Seq = lastSeq(files)
	if old != nil && next.treeHeader == old.treeHeader && next.root.same(&old.root) {
		return nil
	}
	if next.Copied > sweepEvery || s.pruned().Loose > sweepEvery {
		s.sweep(next)
		next.Copied = 0
	}
	return s.saveTree(next)
}
