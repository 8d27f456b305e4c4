package llm

import (
	"context"
	"net/http"
	"time"
)

// A Model is a text model. It is safe for concurrent use.
type Model interface {
	// Name is "provider:model".
	Name() string
	// Generate sends one request and returns the whole reply, or an error and
	// nothing: a reply that broke off is never returned in part. It calls
	// onDelta, which may be nil, from the calling goroutine as pieces arrive.
	// It doesn't retry what [Retry] would, and doesn't change or keep the
	// request. Failures of the service are [*Error]; when ctx ends, its error
	// is returned.
	Generate(ctx context.Context, req Request, onDelta func(Delta)) (Reply, error)
}

// A Request is one call of a text model.
type Request struct {
	System string
	// Messages must be valid, as [Repair] leaves them.
	Messages []Message
	Tools    []Tool
	// MaxTokens caps the reply; zero leaves the choice to the adapter.
	MaxTokens int
	// CacheKey groups requests that share a prefix.
	CacheKey string
}

// A Delta is the next piece of a reply: one of Text, Reasoning, or more
// Arguments of a call of Tool.
type Delta struct {
	Text      string
	Reasoning string
	Tool      string
	Arguments string
}

// A Reply is a model's whole answer.
type Reply struct {
	// Message holds only complete calls, with ids and an object as arguments.
	Message Message
	Usage   Usage
	// Truncated is set when the reply hit the token limit.
	Truncated bool
	// BrokenCalls counts calls left out because they were cut off or malformed.
	// The last call of a truncated reply is always one of them.
	BrokenCalls int
	// CallFault says what was wrong with the last of those, if that is known.
	CallFault string
	// Warning is something the user should know, such as a server that is
	// silently cutting the prompt.
	Warning string
}

// An ImageModel draws pictures. It is safe for concurrent use.
type ImageModel interface {
	// Name is "provider:model".
	Name() string
	// Draw makes one picture. It sends every reference or fails before
	// anything is paid for. A failure that may have been billed, such as a
	// timeout, is never [Transient]. If a picture was drawn but can't be fetched,
	// the error comes with its usage, and its link as the image's Source.
	// Otherwise it behaves as [Model.Generate].
	Draw(ctx context.Context, req ImageRequest) (ImageReply, error)
}

// An ImageRequest is one call of an image model.
type ImageRequest struct {
	Prompt     string
	References []Image
	// AspectRatio, such as "4:5", maps to the nearest that the service takes.
	AspectRatio string
	// Size is "WxH", or "1K", "2K" or "4K".
	Size string
	// Seed may be nil. Where the service takes one, the reply's settings have "seed".
	Seed *uint64
}

// An ImageReply is a picture whose MIME type was read from its bytes.
type ImageReply struct {
	Image Image
	// Settings are the size, ratio and seed fields as sent, by the service's names.
	Settings map[string]string
	Usage    Usage
}

// Config tells an adapter which model to call, and where.
type Config struct {
	// Provider names the service in errors and in [Model.Name].
	Provider string
	Model    string
	APIKey   string
	// BaseURL works with or without the API's version; empty means the vendor's own.
	// Its query goes with every request.
	BaseURL string
	// Header goes with every request to BaseURL, and replaces the adapter's own
	// headers. A name with no values is not sent. Values are kept out of errors.
	// It is a pointer so that a Config can be compared.
	Header *http.Header
	// Effort is the reasoning effort, from "none" to "xhigh"; empty sends none.
	Effort string
	// IdleTimeout is how long a stream may be silent; zero picks a default.
	IdleTimeout time.Duration
	// HTTPClient may be nil.
	HTTPClient *http.Client
}
