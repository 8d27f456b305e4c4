package voice

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/making"
	"github.com/rind/rind/llm"
)

const atOnce = 3

func (m Model) slug(request llm.SpeechRequest) string {
	return artifact.LineSlug(request.Text, request.Voice, m.nameFor(request))
}

// likelyUsage takes 14 bytes of text for a second of speech, in Chinese as in English, and that for 25 tokens.
func likelyUsage(request llm.SpeechRequest) llm.Usage {
	return llm.Usage{Input: utf8.RuneCountInString(request.Text), Output: 25 + len(request.Text)*25/14}
}

func (m Model) estimate(request llm.SpeechRequest) float64 {
	return *cmp.Or(m.Price.Cost(likelyUsage(request)), new(0.0))
}

// find returns a line's newest recording that is undamaged.
func (s *Studio) find(slug string) (artifact.Artifact, bool) {
	for _, a := range s.artifacts.Versions(slug) {
		if a.Kind == artifact.Sound && s.artifacts.Holds(a, s.artifacts.File(a)) {
			return a, true
		}
	}
	return artifact.Artifact{}, false
}

// A recorder is the one way to a speech model.
type recorder struct {
	*Studio
	model Model
	call  *agent.Call
	space string
}

// recordAll speaks the requests that have a text and aren't kept. After a failure
// it starts no more, but lets those under way finish, since they are paid for.
func (r recorder) recordAll(ctx context.Context, requests []llm.SpeechRequest) ([]artifact.Artifact, error) {
	found := map[string]artifact.Artifact{}
	var missing []llm.SpeechRequest
	for _, request := range requests {
		slug := r.model.slug(request)
		if _, seen := found[slug]; seen || request.Text == "" {
			continue
		}
		kept, ok := r.find(slug)
		found[slug] = kept
		if !ok {
			missing = append(missing, request)
		}
	}
	var mu sync.Mutex
	var failure error
	var group sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for i, request := range missing {
		slots <- struct{}{}
		mu.Lock()
		failed := failure != nil
		mu.Unlock()
		if failed || ctx.Err() != nil {
			break
		}
		r.call.Output(fmt.Sprintf("Speaking line %d of %d\n", i+1, len(missing)))
		group.Go(func() {
			defer func() { <-slots }()
			kept, err := r.record(ctx, request)
			mu.Lock()
			defer mu.Unlock()
			found[r.model.slug(request)] = kept
			if err != nil && failure == nil {
				failure = fmt.Errorf("speak %.40q: %w", request.Text, err)
			}
		})
	}
	group.Wait()
	if err := cmp.Or(ctx.Err(), failure); err != nil {
		return nil, err
	}
	kept := make([]artifact.Artifact, len(requests))
	for i, request := range requests {
		kept[i] = found[r.model.slug(request)]
	}
	return kept, nil
}

func (r recorder) record(ctx context.Context, request llm.SpeechRequest) (artifact.Artifact, error) {
	slug := r.model.slug(request)
	lock, err := r.claim(ctx, slug)
	if err != nil {
		return artifact.Artifact{}, err
	}
	defer lock.Close()
	kept, spokenMeanwhile := r.find(slug)
	if spokenMeanwhile {
		return kept, nil
	}
	job := making.Job[llm.SpeechReply]{
		Model: r.model.nameFor(request), Purpose: "speech", Price: r.model.Price, Estimate: r.model.estimate(request), Free: r.model.Free,
		Record: artifact.Provenance{Prompt: request.Text, Space: r.space, Settings: artifact.Settings{Voice: request.Voice}},
	}
	if r.config.Session != nil {
		job.Record.Session = r.config.Session()
	}
	job.Make = func(ctx context.Context, _ *artifact.Provenance) (llm.SpeechReply, llm.Usage, error) {
		reply, err := r.model.Speak(ctx, request)
		return reply, reply.Usage, err
	}
	job.Keep = func(reply llm.SpeechReply, record artifact.Provenance) (err error) {
		kept, err = r.artifacts.Save(slug, artifact.Draft{Kind: artifact.Sound, Data: reply.Audio, Ext: "." + reply.Format, Record: record})
		return err
	}
	_, err = job.Run(ctx, r.call)
	return kept, err
}

// claim waits, for as long as a request may take, until nobody else is speaking a line.
// Lines share 256 locks, so that these files don't pile up.
func (s *Studio) claim(ctx context.Context, slug string) (*flock.Flock, error) {
	dir := filepath.Join(s.config.Home.Dir, "state", "locks", "lines")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, slug[len(slug)-2:]))
	_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
	return lock, err
}
