package webapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/server"
)

// maxFound is how many threads a search returns.
const maxFound = 50

type foundThread struct {
	server.Thread
	Excerpt string `json:"excerpt,omitempty"`
}

// searchThreads reads the sessions, so it also finds threads that are too old to be listed.
func (s *Site) searchThreads(r *http.Request) (listing[foundThread], error) {
	found := listing[foundThread]{Items: []foundThread{}}
	matches, err := conversation.Search(r.Context(), s.threads.sessions, r.FormValue("q"), maxFound)
	for _, m := range matches {
		stored, _ := s.threads.Store.Thread(r.Context(), m.Thread) // there is none until it is opened
		thread := server.Thread{
			ID: m.Thread, Title: cmp.Or(m.Name, stored.Title, title(m.Intent)),
			Updated: m.Updated, Status: cmp.Or(stored.Status, rind.Completed),
		}
		found.Items = append(found.Items, foundThread{thread, m.Excerpt})
	}
	return found, err
}

type renaming struct {
	Title string `json:"title"`
	// Seen is the title that the user is replacing.
	Seen string `json:"seen"`
}

func (s *Site) renameThread(r *http.Request, in renaming) (struct{}, error) {
	id := r.PathValue("id")
	if err := s.threads.check(r.Context(), id); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, s.threads.sessions.Rename(id, in.Title, in.Seen)
}

// deleteThread holds the thread meanwhile, so that no run can begin on it.
func (s *Site) deleteThread(r *http.Request) (struct{}, error) {
	ctx, id := r.Context(), r.PathValue("id")
	if err := s.threads.check(ctx, id); err != nil {
		return struct{}{}, err
	}
	s.threads.mu.Lock()
	defer s.threads.mu.Unlock()
	claim, err := s.threads.Store.Claim(ctx, id, func() {})
	if errors.Is(err, server.ErrBusy) {
		return struct{}{}, fmt.Errorf("%w; stop it, and then delete the thread", err)
	} else if err != nil {
		return struct{}{}, err
	}
	if err := s.config.Agent.Conversations().Delete(id); err != nil {
		return struct{}{}, errors.Join(err, claim.Release(ctx))
	}
	return struct{}{}, claim.(discarder).Discard(ctx)
}

// A discarder is a claim of [server.NewFileStore].
type discarder interface{ Discard(context.Context) error }

// check fails if neither a session nor a thread has the id.
func (s *sessionStore) check(ctx context.Context, id string) error {
	missing := fmt.Errorf("thread %.100q: %w", id, fs.ErrNotExist)
	if !server.ValidThreadID(id) {
		return missing
	}
	_, err := s.Store.Thread(ctx, id)
	if errors.Is(err, server.ErrNotFound) && s.sessions.Head(id) == "" {
		return missing
	}
	return nil
}
