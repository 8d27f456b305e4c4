package comfy

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/websocket"
)

const (
	dialTimeout = 3 * time.Second
	// linesANode is how many of a node's steps are shown.
	linesANode = 5
)

// An event is a message on the server's socket.
type event struct {
	Type string
	Data struct {
		step
		Job string `json:"prompt_id"`
	}
}

type step struct {
	Node       string
	Value, Max float64
}

// listen returns a client's events until stop is called. None come if there is no socket.
func (c client) listen(ctx context.Context, clientID string) (_ <-chan event, stop func()) {
	socket, err := c.dial(ctx, clientID)
	if err != nil {
		return nil, func() {}
	}
	events, stopped := make(chan event), make(chan struct{})
	var reader sync.WaitGroup
	reader.Go(func() {
		var message []byte
		for websocket.Message.Receive(socket, &message) == nil {
			var e event
			if json.Unmarshal(message, &e) != nil {
				continue // a preview, or a custom node's message
			}
			select {
			case events <- e:
			case <-stopped:
				return
			}
		}
	})
	return events, func() {
		close(stopped)
		_ = socket.SetWriteDeadline(time.Now().Add(dialTimeout))
		_ = socket.Close()
		reader.Wait()
	}
}

func (c client) dial(ctx context.Context, clientID string) (*websocket.Conn, error) {
	address, err := c.address("ws", url.Values{"clientId": {clientID}})
	if err != nil {
		return nil, err
	}
	// ComfyUI turns away any origin but its own.
	config, err := websocket.NewConfig("ws"+strings.TrimPrefix(address.String(), "http"), address.Scheme+"://"+address.Host)
	if err != nil {
		return nil, err
	}
	config.Header = c.header()
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	return config.DialContext(ctx)
}

func (j *job) showStep(e event) {
	now := e.Data.step
	if e.Type != "progress" || now.Max <= 0 || e.Data.Job != "" && e.Data.Job != j.id {
		return
	}
	part := func(s step) int { return int(s.Value * linesANode / now.Max) }
	if now.Node == j.step.Node && part(now) == part(j.step) {
		return
	}
	j.step = now
	j.show("drawing")
	j.progress(fmt.Sprintf("step %g of %g in %s", now.Value, now.Max, j.graph.Describe(now.Node)))
}
