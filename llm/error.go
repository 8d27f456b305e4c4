package llm

import (
	"errors"
	"time"
)

// An ErrorKind says what a caller can do about a failure.
type ErrorKind string

// The kinds of failure.
const (
	// Transient failures may pass if the same request is sent again.
	Transient    ErrorKind = "retry"
	OutOfCredit  ErrorKind = "out of credit"
	BadKey       ErrorKind = "bad key"
	UnknownModel ErrorKind = "unknown model"
	// ContextFull means that the request must get smaller.
	ContextFull ErrorKind = "context full"
	// Refused means that the service declined the content.
	Refused ErrorKind = "refused"
	// BadImage means that an image in the request was rejected, or that the
	// model takes none.
	BadImage ErrorKind = "bad image"
	// Invalid is every other failure that sending again won't mend.
	Invalid ErrorKind = "invalid"
)

// An Error is a failure of a model service.
type Error struct {
	Kind ErrorKind
	// Model is the [Model.Name].
	Model string
	// Message is the cause on one line, in the service's words where it gave any.
	Message string
	// Advice says what to try; empty means the usual advice for the kind.
	Advice string
	// Status is the HTTP status, if there was one.
	Status int
	// RetryAfter is the wait that the service asked for, if any.
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	text := e.Model + ": " + e.Message
	if advice := e.advice(); advice != "" {
		text += " (" + advice + ")"
	}
	return text
}

func (e *Error) advice() string {
	if e.Advice != "" {
		return e.Advice
	}
	switch e.Kind {
	case OutOfCredit:
		return "out of credit or quota: add credit, or use another provider"
	case BadKey:
		return "the API key was rejected: check it, or set a new one"
	case UnknownModel:
		return "unknown model: check its id, or pick another"
	case ContextFull:
		return "the context is full: compact or clear the conversation, or use a larger model"
	case Refused:
		return "the request was refused: reword it"
	default:
		return ""
	}
}

// KindOf returns the kind of the [*Error] in err's chain, or "" if it has none.
func KindOf(err error) ErrorKind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return ""
}
