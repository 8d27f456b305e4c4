package comfy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/url"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/llm"
)

const (
	pollInterval = 500 * time.Millisecond
	// maxMissedPolls is how many polls in a row may fail before the server counts as gone.
	maxMissedPolls = 10
	// leaveTimeout is how long a cancel waits for the server.
	leaveTimeout = 3 * time.Second
)

// A job is one run of a graph. The queue and the history say how it stands;
// the socket only adds progress, so a proxy that lacks it does no harm.
type job struct {
	client
	graph    workflow.Graph
	output   string
	progress func(string)

	// id is set once the server has taken the job.
	id string
	// shown is the last line about the queue, and step the last step that was shown.
	shown string
	step  step
}

func (j *job) run(ctx context.Context) (llm.Image, error) {
	clientID := rand.Text()
	events, stop := j.listen(ctx, clientID)
	defer stop()
	err := j.submit(ctx, clientID)
	var outcome *history
	if err == nil {
		outcome, err = j.wait(ctx, events)
	}
	if err != nil {
		j.withdraw(ctx)
		return llm.Image{}, err
	}
	return j.picture(ctx, outcome)
}

func (j *job) submit(ctx context.Context, clientID string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Only the reply names the job, so a cancel gives it a moment to come.
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(leaveTimeout, cancel) })()
	body, err := j.send(patient, post("prompt", struct {
		Graph    workflow.Graph `json:"prompt"`
		ClientID string         `json:"client_id"`
	}{j.graph, clientID}))
	var reply verdict
	_ = json.Unmarshal(withoutNaN(body), &reply) // node_errors may be an empty list, and the rest is still read
	j.id = reply.ID
	switch {
	case reply.stops(j.output):
		return j.failure(reply.explain(j.graph), "mend the workflow in ComfyUI, then `rind workflow add FILE --update`")
	case err == nil && j.id == "":
		return j.failure("the reply to /prompt names no job", j.checkAddress())
	}
	return err
}

func (j *job) wait(ctx context.Context, events <-chan event) (*history, error) {
	poll := time.NewTimer(0)
	defer poll.Stop()
	missed := 0
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case e := <-events:
			j.showStep(e)
			if e.Type == "status" { // the queue has changed
				poll.Reset(0)
			}
			continue
		case <-poll.C:
		}
		outcome, ended, err := j.poll(ctx)
		switch {
		case err == nil && outcome != nil:
			return outcome, nil
		case err == nil && ended:
			return nil, j.failure("the job has left ComfyUI's queue with no result", "it was removed there, or ComfyUI restarted: draw again")
		case err == nil:
			missed = 0
		case missed == maxMissedPolls:
			return nil, err
		default:
			missed++
		}
		poll.Reset(pollInterval)
	}
}

// poll asks for the queue first: a job leaves it and enters the history in one step.
func (j *job) poll(ctx context.Context) (outcome *history, ended bool, err error) {
	q, err := fetch[queue](ctx, j.client, request{route: "queue"})
	if err != nil {
		return nil, false, err
	}
	if q.runs(j.id) {
		j.show("drawing")
		return nil, false, nil
	}
	if ahead, waits := q.ahead(j.id); waits {
		if ahead > 0 {
			j.show("queued behind " + plaintext.Count(ahead, "job"))
		}
		return nil, false, nil
	}
	all, err := fetch[map[string]*history](ctx, j.client, request{route: "history/" + url.PathEscape(j.id)})
	return all[j.id], true, err
}

func (j *job) show(line string) {
	if line != j.shown {
		j.shown = line
		j.progress(line)
	}
}

// withdraw takes the job out of the queue, or interrupts it if it is the one that runs.
// An older server interrupts whatever runs, so the queue is asked first.
func (j *job) withdraw(ctx context.Context) {
	if j.id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
	defer cancel()
	_, err := j.send(ctx, post("queue", map[string][]string{"delete": {j.id}}))
	// The server forgets an interrupt that comes just as a job starts, so look twice.
	for tries := 0; tries < 2 && err == nil; tries++ {
		var q queue
		q, err = fetch[queue](ctx, j.client, request{route: "queue"})
		if err != nil || !q.runs(j.id) {
			break
		}
		_, err = j.send(ctx, post("interrupt", map[string]string{"prompt_id": j.id}))
		time.Sleep(pollInterval / 5)
	}
	if err != nil {
		j.progress("the job could not be removed, and may still be in ComfyUI's queue")
	}
}

func (j *job) picture(ctx context.Context, outcome *history) (llm.Image, error) {
	var made struct{ Images []file }
	_ = json.Unmarshal(outcome.Outputs[j.output], &made) // any other shape is no picture
	if len(made.Images) == 0 {
		return llm.Image{}, j.failure(outcome.explain(j.graph, j.output))
	}
	first := made.Images[0]
	query := url.Values{"filename": {first.Filename}, "subfolder": {first.Subfolder}, "type": {first.Type}}
	data, err := j.send(ctx, request{route: "view", query: query})
	mime, _, _ := picture.Sniff(data)
	return llm.Image{MIME: mime, Data: data}, err
}

type queue struct {
	Running []queued `json:"queue_running"`
	Pending []queued `json:"queue_pending"`
}

// A queued job is a list on the wire, which starts with these two. The lowest number runs first.
type queued struct {
	number float64
	id     string
}

func (q *queued) UnmarshalJSON(data []byte) error {
	var items [2]json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	if err := json.Unmarshal(items[0], &q.number); err != nil {
		return err
	}
	return json.Unmarshal(items[1], &q.id)
}

func (q queue) runs(id string) bool {
	return slices.ContainsFunc(q.Running, func(other queued) bool { return other.id == id })
}

func (q queue) ahead(id string) (count int, waits bool) {
	at := slices.IndexFunc(q.Pending, func(other queued) bool { return other.id == id })
	if at < 0 {
		return 0, false
	}
	for _, other := range q.Pending {
		if other.number < q.Pending[at].number {
			count++
		}
	}
	return count + len(q.Running), true
}
