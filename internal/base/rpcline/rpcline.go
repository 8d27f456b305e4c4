// Package rpcline stands between a peer that speaks JSON-RPC, one message a
// line, and a protocol's SDK. The SDKs hang up on a malformed line or ignore
// it; here it gets the protocol's error, and the conversation goes on.
package rpcline

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/rind/rind/internal/base/humanjson"
)

// MaxLine is the longest message taken, in bytes. It is under both SDKs' own limits.
const MaxLine = 10_000_000

// ending is how many bytes to keep from the end of a cut message: enough to hold its id.
const ending = 256

// lastAnswers is how long requests in progress get once the input has ended,
// so that a script can pipe requests in and read the answers.
const lastAnswers = 2 * time.Second

// A Conn reads only well-formed messages from a peer. One goroutine may read;
// any may write, a whole message at a time.
type Conn struct {
	// SkipNoise drops a malformed line that has no id, with no answer. Many
	// servers log to their output, and some hang up on an error with no id.
	SkipNoise bool

	in         *bufio.Reader
	next       []byte
	unanswered atomic.Int64

	mu  sync.Mutex
	out io.Writer
}

// New returns a Conn to the peer that writes to in and reads from out.
func New(in io.Reader, out io.Writer) *Conn {
	return &Conn{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

// Read returns the peer's well-formed messages, one a line.
func (c *Conn) Read(p []byte) (int, error) {
	for len(c.next) == 0 {
		line, err := c.line()
		if len(line) == 0 && err != nil {
			for end := time.Now().Add(lastAnswers); c.unanswered.Load() > 0 && time.Now().Before(end); {
				time.Sleep(5 * time.Millisecond)
			}
			return 0, err
		}
		// Windows shells put a byte order mark before what they pipe.
		if trimmed := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(trimmed) > 0 {
			c.next = c.screen(trimmed, len(line) > MaxLine)
		}
	}
	n := copy(p, c.next)
	c.next = c.next[n:]
	return n, nil
}

// line reads a whole line. Of one over MaxLine it keeps the start and the end.
func (c *Conn) line() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = c.in.ReadSlice('\n')
		if len(line) > MaxLine+ending {
			line = append(line[:MaxLine], line[len(line)-ending:]...)
		}
		line = append(line, part...)
	}
	return line, err
}

// screen returns what the SDK should read for a line, which may be nothing.
func (c *Conn) screen(line []byte, cut bool) []byte {
	m, fault := parse(line, cut)
	isAnswer := m.Method == "" && (m.Result != nil || m.Error != nil)
	switch {
	case isAnswer && !validID(m.ID):
		return nil // answering an error with an error would never end
	case fault == nil:
		if !isAnswer && m.ID != nil {
			c.unanswered.Add(1)
		}
		return encode(m)
	case isAnswer:
		return failure(m.ID, fault) // so that the request doesn't wait for ever
	}
	if validID(m.ID) || !c.SkipNoise {
		_, _ = c.write(failure(m.ID, fault)) // a peer that has gone shows up as the end of the input
	}
	return nil
}

func parse(line []byte, cut bool) (message, *jsonrpc.Error) {
	invalid := func(cause string) *jsonrpc.Error {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Invalid request: " + cause}
	}
	if cut {
		return remains(line), invalid(fmt.Sprintf("the message is over %d MB", MaxLine/1_000_000))
	}
	var m message
	err := json.Unmarshal(line, &m)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return m, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "Parse error: " + syntax.Error()}
	}
	switch {
	case line[0] != '{':
		return m, invalid("send one JSON object a line; batches are not taken")
	case m.Version != "2.0":
		return m, invalid(`"jsonrpc" must be "2.0"`)
	case err != nil || m.Method == "" && m.Result == nil && m.Error == nil:
		return m, invalid(`"method" must be a name`)
	case m.ID != nil && !validID(m.ID):
		return m, invalid(`"id" must be a string or a whole number`)
	}
	if _, err := jsonrpc.DecodeMessage(encode(m)); err != nil {
		return m, invalid(err.Error())
	}
	return m, nil
}

// remains reads what it can of a message that was cut, so that the error can
// name its request. SDKs put the id before the long part, or last.
func remains(line []byte) (m message) {
	if last := regexp.MustCompile(`"id": ?(\d+|"[\w-]*")}$`).FindSubmatch(line[max(0, len(line)-ending):]); last != nil {
		m.ID = last[1]
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	_, err := decoder.Token()
	for err == nil {
		var name json.Token
		var value json.RawMessage
		name, err = decoder.Token()
		if err == nil {
			err = decoder.Decode(&value)
		}
		switch name {
		case "id":
			m.ID = value
		case "result":
			m.Result = json.RawMessage("null")
		}
	}
	return m
}

func validID(id json.RawMessage) bool {
	_, err := strconv.ParseInt(string(id), 10, 53) // the SDK reads numbers as float64
	return err == nil || len(id) > 0 && id[0] == '"'
}

func failure(id json.RawMessage, fault *jsonrpc.Error) []byte {
	if !validID(id) {
		id = json.RawMessage("null")
	}
	cause, _ := json.Marshal(fault) // a code and a string always encode
	return encode(message{Version: "2.0", ID: id, Error: cause})
}

// encode adds no escapes, which could take a line past the limit.
func encode(m message) []byte {
	line, _ := humanjson.Line(m) // its raw fields came from a decoder
	return line
}

// Write sends one whole message.
func (c *Conn) Write(line []byte) (int, error) {
	n, err := c.write(line)
	var m struct{ Method string }
	if bytes.HasPrefix(line, []byte(`{"jsonrpc":"2.0","id"`)) && json.Unmarshal(line, &m) == nil && m.Method == "" {
		c.unanswered.Add(-1)
	}
	return n, err
}

func (c *Conn) write(line []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.out.Write(line)
}

// Close closes the output, if it can be closed.
func (c *Conn) Close() error {
	if closer, ok := c.out.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
