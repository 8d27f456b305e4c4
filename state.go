package rind

import (
	"encoding/json"
	"fmt"
	"sync"
)

// State is the memory that a run's handlers share. Values are held as JSON, so
// a State can be stored after one run and given to the next with [WithState].
//
// The zero value is empty, and safe for concurrent use.
type State struct {
	mu     sync.Mutex
	values map[string]json.RawMessage
}

// Get returns the value under key, or the zero T if there is none.
func Get[T any](s *State, key string) (T, error) {
	s.mu.Lock()
	raw, ok := s.values[key]
	s.mu.Unlock()
	var value T
	if !ok {
		return value, nil
	}
	if err := json.Unmarshal(raw, &value); err != nil {
		return value, fmt.Errorf("state %q: %w", key, err)
	}
	return value, nil
}

// Set stores a copy of value under key.
func Set[T any](s *State, key string, value T) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("state %q: %w", key, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]json.RawMessage{}
	}
	s.values[key] = raw
	return nil
}

// MarshalJSON encodes the state as one object.
func (s *State) MarshalJSON() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(s.values)
}

// UnmarshalJSON replaces the state.
func (s *State) UnmarshalJSON(text []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = nil
	return json.Unmarshal(text, &s.values)
}
