package wire

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"strings"
)

// maxEvent leaves room for the longest reply in one event, with JSON's escapes.
const maxEvent = 4 * maxReply

// An Event is one server-sent event. Its Data is valid until the next one.
type Event struct {
	Name string
	Data []byte
}

// Events reads a stream of server-sent events. Some servers put their
// errors outside the format, so it yields an `error:`
// line as an event named "error", and whatever else is no part of an event, such
// as a JSON body in place of a stream, as a last event named "body".
func Events(r io.Reader) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, maxEvent)
		var event Event
		var stray []byte
		for lines.Scan() {
			line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
			field, value, _ := bytes.Cut(line, []byte(":"))
			value = bytes.TrimPrefix(value, []byte(" "))
			switch string(field) {
			case "event":
				event.Name = string(value)
			case "error":
				event.Name = "error"
				fallthrough
			case "data":
				if len(event.Data) > 0 {
					event.Data = append(event.Data, '\n')
				}
				event.Data = append(event.Data, value...)
			case "", "id", "retry":
			default:
				// A stream can break off inside a field's name.
				if !strings.HasPrefix("data", string(line)) && !strings.HasPrefix("event", string(line)) {
					stray = append(append(stray, line...), '\n')
				}
			}
			if len(event.Data)+len(stray) > maxEvent {
				yield(Event{}, bufio.ErrTooLong)
				return
			}
			if len(line) == 0 {
				if len(event.Data) > 0 && !yield(event, nil) {
					return
				}
				event = Event{Data: event.Data[:0]}
			}
		}
		switch {
		case lines.Err() != nil:
			yield(Event{}, lines.Err())
		case len(event.Data) > 0 && !yield(event, nil):
		case len(stray) > 0:
			yield(Event{Name: "body", Data: stray}, nil)
		}
	}
}
