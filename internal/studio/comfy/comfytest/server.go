// Package comfytest is a fake ComfyUI that turns down what the real one does: an unknown
// node, a link that is missing or of the wrong type, and a picture that was never uploaded.
package comfytest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/rind/rind/llm/llmtest"
)

// A Node is one node of a job.
type Node struct {
	Class  string                     `json:"class_type"`
	Inputs map[string]json.RawMessage `json:"inputs"`
}

// A Job is a graph that the server took.
type Job struct {
	Graph map[string]Node
	// Raw is the graph as it was sent.
	Raw string
	// State is "queued", "running", "done", "deleted" or "interrupted".
	State string

	client string
	polls  int
}

// Input returns a node's input as JSON, or a text as itself.
func (j Job) Input(node, name string) (text string) {
	raw := j.Graph[node].Inputs[name]
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// Options say how a server misbehaves.
type Options struct {
	// Hold keeps the first job running until it is interrupted.
	Hold bool
	// Busy starts the server with someone else's job, which never ends.
	Busy bool
	// FailAt names a node that runs out of memory.
	FailAt string
	// NoSocket is a proxy that lacks WebSockets.
	NoSocket bool
	// Rename has each upload clash with a file that is there.
	Rename bool
}

// A Server runs one job at a time. A job ends when the queue has been asked about it twice.
type Server struct {
	*httptest.Server
	options Options
	classes map[string]class

	mu      sync.Mutex
	jobs    []*Job
	files   map[string][]byte
	sockets map[string]*websocket.Conn
}

// Start listens on a free port until the test ends.
func Start(t testing.TB, options Options) *Server {
	s := &Server{options: options, classes: classes(), files: map[string][]byte{}, sockets: map[string]*websocket.Conn{}}
	if options.Busy {
		s.jobs = []*Job{{Raw: "{}", State: "running"}}
	}
	mux := http.NewServeMux()
	for route, handle := range map[string]http.HandlerFunc{
		"GET /system_stats": s.stats, "GET /object_info/{class}": s.describe, "POST /upload/image": s.upload, "POST /prompt": s.submit,
		"GET /queue": s.queue, "POST /queue": s.delete, "POST /interrupt": s.interrupt, "GET /history/{id}": s.history, "GET /view": s.view,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			handle(w, r)
		})
	}
	if !options.NoSocket {
		mux.Handle("GET /ws", websocket.Handler(s.socket))
	}
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

// Jobs returns every job so far, oldest first.
func (s *Server) Jobs() (jobs []Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, job := range s.jobs {
		jobs = append(jobs, *job)
	}
	return jobs
}

// File returns an upload, or nil.
func (s *Server) File(name string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[name]
}

func (s *Server) stats(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `{"system":{"comfyui_version":"0.3.64"},"devices":[{"name":"cpu"}]}`)
}

func (s *Server) describe(w http.ResponseWriter, r *http.Request) {
	found := map[string]class{}
	if c, ok := s.classes[r.PathValue("class")]; ok {
		found[r.PathValue("class")] = c
	}
	_ = json.NewEncoder(w).Encode(found)
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	file, header, err := r.FormFile("image")
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	name := header.Filename
	if s.options.Rename {
		name = "(1) " + name
	}
	s.files[name], _ = io.ReadAll(file)
	fmt.Fprintf(w, `{"name":%q,"subfolder":"","type":"input"}`, name)
}

func (s *Server) socket(conn *websocket.Conn) {
	s.mu.Lock()
	s.sockets[conn.Request().FormValue("clientId")] = conn
	s.mu.Unlock()
	_, _ = io.Copy(io.Discard, conn)
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Prompt json.RawMessage
		Client string `json:"client_id"`
	}
	job := &Job{State: "queued"}
	if json.NewDecoder(r.Body).Decode(&body) != nil || json.Unmarshal(body.Prompt, &job.Graph) != nil {
		http.Error(w, "not a prompt", http.StatusInternalServerError)
		return
	}
	if refusal := s.validate(job); refusal != "" {
		http.Error(w, refusal, http.StatusBadRequest)
		return
	}
	job.Raw, job.client = string(body.Prompt), body.Client
	fmt.Fprintf(w, `{"prompt_id":"%d","number":%[1]d,"node_errors":{}}`, len(s.jobs))
	s.jobs = append(s.jobs, job)
}

func (s *Server) validate(job *Job) (refusal string) {
	for id, node := range job.Graph {
		if _, known := s.classes[node.Class]; !known {
			const unknown = `{"error":{"message":"Cannot execute because node %s does not exist.","details":"Node ID '#%s'"},"node_errors":[]}`
			return fmt.Sprintf(unknown, node.Class, id)
		}
	}
	for id := range job.Graph {
		if message, details := s.fault(job, id); message != "" {
			return fmt.Sprintf(`{"error":{"message":"Prompt outputs failed validation","details":""},`+
				`"node_errors":{%q:{"errors":[{"message":%q,"details":%q}]}}}`, id, message, details)
		}
	}
	return ""
}

func (s *Server) fault(job *Job, id string) (message, details string) {
	node := job.Graph[id]
	inputs := s.classes[node.Class].Input
	for name := range inputs.Required {
		if node.Inputs[name] == nil {
			return "Required input is missing", name
		}
	}
	for name, raw := range node.Inputs {
		var link [2]json.RawMessage
		want := slices.Concat(inputs.Required[name], inputs.Optional[name])
		if json.Unmarshal(raw, &link) != nil {
			continue
		}
		outputs := s.classes[job.Graph[string(bytes.Trim(link[0], `"`))].Class].Output
		at, _ := strconv.Atoi(string(link[1]))
		if at >= len(outputs) || len(want) > 0 && want[0] != outputs[at] {
			return "Return type mismatch between linked nodes", name
		}
	}
	if name := job.Input(id, "image"); node.Class == "LoadImage" && s.files[name] == nil {
		return "Custom validation failed for node", "image - Invalid image file: " + name
	}
	if name := job.Input(id, "ckpt_name"); name != "" && name != "m.safetensors" {
		return "Value not in list", "ckpt_name: '" + name + "' not in ['m.safetensors']"
	}
	return "", ""
}

// advance moves the oldest job that hasn't ended on by one step.
func (s *Server) advance() {
	at := slices.IndexFunc(s.jobs, func(j *Job) bool { return j.State == "queued" || j.State == "running" })
	if at < 0 {
		return
	}
	job := s.jobs[at]
	job.State, job.polls = "running", job.polls+1
	if job.polls > 1 && (at > 0 || !s.options.Hold && !s.options.Busy) {
		job.State = "done"
	}
	conn := s.sockets[job.client]
	if conn == nil || job.polls != 1 {
		return
	}
	_ = websocket.Message.Send(conn, []byte{0, 0, 0, 1, 0xff}) // a preview
	for step := range 20 {
		const progress = `{"type":"progress","data":{"value":%d,"max":20,"prompt_id":"%d","node":"3"}}`
		_ = websocket.Message.Send(conn, fmt.Sprintf(progress, step+1, at))
	}
	_ = websocket.Message.Send(conn, `{"type":"status","data":{}}`)
}

func (s *Server) queue(w http.ResponseWriter, _ *http.Request) {
	s.advance()
	list := func(state string) []byte {
		var items [][]byte
		for i, job := range s.jobs {
			if job.State == state {
				items = append(items, fmt.Appendf(nil, `[%d,"%[1]d",%s,{"is_changed":[NaN]},[]]`, i, job.Raw))
			}
		}
		return bytes.Join(items, []byte(","))
	}
	fmt.Fprintf(w, `{"queue_running":[%s],"queue_pending":[%s]}`, list("running"), list("queued"))
}

func (s *Server) delete(_ http.ResponseWriter, r *http.Request) {
	var body struct{ Delete []string }
	_ = json.NewDecoder(r.Body).Decode(&body)
	for i, job := range s.jobs {
		if job.State == "queued" && slices.Contains(body.Delete, strconv.Itoa(i)) {
			job.State = "deleted"
		}
	}
}

// interrupt stops whatever runs, as servers did before they read a prompt_id.
func (s *Server) interrupt(http.ResponseWriter, *http.Request) {
	for _, job := range s.jobs {
		if job.State == "running" {
			job.State = "interrupted"
		}
	}
}

func (s *Server) history(w http.ResponseWriter, r *http.Request) {
	at, err := strconv.Atoi(r.PathValue("id"))
	switch {
	case err != nil || at >= len(s.jobs) || s.jobs[at].State != "done":
		fmt.Fprint(w, "{}")
	case s.options.FailAt != "":
		fmt.Fprintf(w, `{"%d":{"outputs":{},"status":{"status_str":"error","messages":[["execution_start",{}],["execution_error",`+
			`{"node_id":%q,"exception_type":"torch.OutOfMemoryError","exception_message":"Allocation on device\n"}]]}}}`, at, s.options.FailAt)
	default:
		outputs := map[string]json.RawMessage{}
		for id, node := range s.jobs[at].Graph {
			if node.Class == "SaveImage" {
				outputs[id] = fmt.Appendf(nil, `{"images":[{"filename":"%d & %s.png","subfolder":"","type":"output"}]}`, at, id)
			}
		}
		text, _ := json.Marshal(outputs)
		fmt.Fprintf(w, `{"%d":{"outputs":%s,"status":{"status_str":"success","messages":[]}}}`, at, text)
	}
}

func (s *Server) view(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("type") != "output" {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(llmtest.PNG(80, 100, r.FormValue("filename")))
}

// Picture returns what a node of the job with that number saved.
func Picture(job int, node string) []byte {
	return llmtest.PNG(80, 100, fmt.Sprintf("%d & %s.png", job, node))
}
