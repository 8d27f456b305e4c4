package space

import (
	"cmp"
	"time"
)

// Feedback is how an episode, or the series, was received.
type Feedback struct {
	ID             string             `json:"id"`
	EpisodeID      string             `json:"episode_id,omitempty"`
	Source         string             `json:"source,omitempty"`
	Signal         string             `json:"signal"`
	Evidence       string             `json:"evidence,omitempty"`
	Recommendation string             `json:"recommendation,omitempty"`
	WeightDelta    map[string]float64 `json:"weight_delta,omitempty"`
	CreatedAt      time.Time          `json:"created_at,omitzero"`
}

func (f *Feedback) identity() (*string, *time.Time) { return &f.ID, &f.CreatedAt }

// Feedback returns a space's feedback, oldest first.
func (s Store) Feedback(id string) ([]Feedback, error) {
	all, err := readJournal[Feedback](s, id, feedbackFile)
	inTimeOrder(all)
	return all, err
}

// AddFeedback records feedback.
func (s Store) AddFeedback(id string, f Feedback) (Feedback, error) {
	f.Source = cmp.Or(f.Source, "user")
	err := checkText("signal", f.Signal, f.EpisodeID, f.Source, f.Evidence, f.Recommendation)
	if err == nil {
		err = s.change(id, func(Space) error { return appendJournal(s, id, feedbackFile, "fb", &f) })
	}
	return f, err
}
