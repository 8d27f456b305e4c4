// Package rind is a small event runtime for agents: an [Event] goes in,
// handlers answer it with more events, and the caller reads them all as one
// ordered stream.
//
// Dispatch is depth-first. Each event passes the interceptors, goes to the
// reader, and then to its handlers; whatever a handler emits is dispatched
// completely before that handler continues. Every run ends with a
// [RunFinished] event.
//
// The package needs only the standard library.
package rind
