package main

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/llm/llmtest"
)

const decafRoute = "/api/spaces/cafe/episodes/decaf"

type servedJob struct {
	Running bool
	Error   string
}

// endedJob waits for the episode's job.
func (s *site) endedJob() servedJob {
	for {
		job := getJSON[struct{ Job servedJob }](s, decafRoute).Job
		if !job.Running {
			return job
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestAStoryboardsRoutesRefuseWhatTheyShould(t *testing.T) {
	t.Parallel()
	const board = `{"shots": [{"id": "door", "image": "a.png", "lines": [{"text": "Tea?"}]}]}`
	b := newFilm(t, llmtest.Script{}, board)
	b.write("../private.wav", "RIFF")
	b.write(".env", "KEY=1")
	s := b.serve()
	edit := func(old, replacement string) string {
		return `{"base": ` + board + `, "board": ` + strings.Replace(board, old, replacement, 1) + `}`
	}
	for _, write := range []string{
		"PUT ", "PUT /storyboard", "POST /takes", "POST /media", "POST /draw", "POST /speech", "POST /video", "DELETE /job", "GET /zip",
	} {
		method, path, _ := strings.Cut(write, " ")
		s.with("Authorization", "Bearer wrong").Do(method, decafRoute+path, edit("Tea", "Gin")).Want(401)
		s.with("Origin", "http://other.test").Do(method, decafRoute+path, edit("Tea", "Gin")).Want(403)
	}
	notPicture := base64.StdEncoding.EncodeToString([]byte("<svg onload=alert(1)>"))
	for _, c := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"PUT /storyboard", edit(`"Tea?"`, `""`), 422, "it is empty"},
		{"PUT /storyboard", edit(`"text"`, `"txet"`), 400, "txet"},
		{"PUT /storyboard", edit(`"image"`, `"clip": "../private.wav", "image"`), 422, "outside the project"},
		{"PUT /storyboard", `{"base": {"shots": [{"id": "door", "image": "b.png"}]}, "board": {"shots": [{"id": "door", "image": "lin.png"}]}}`,
			409, "the picture of shot door"},
		{"POST /takes", `{"shot": {"id": "door"}, "image": "` + notPicture + `"}`, 422, "that file"},
		{"POST /speech", `{"line": {"text": "x", "audio": "../private.wav"}}`, 422, "outside the project"},
		{"POST /speech", `{"line": {"text": "x", "audio": ".env"}}`, 422, ".env"},
		{"POST /video", `{"size": "5000x5000"}`, 422, "out of range"},
		{"PUT ", `{"summary": "Mine", "revision": "an earlier one"}`, 409, "the episode"},
		{"GET /page?shot=unsaved", "", 404, "unsaved"},
		{"GET /zip?layout=spiral", "", 422, "spiral"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		wantParts(t, s.Do(method, decafRoute+path, c.body).Want(c.status).Text(), c.want)
	}
	s.Do("PUT", "/api/spaces/cafe/episodes/nothing/storyboard", edit("Tea", "Gin")).Want(404)
	if b.read(videoBoard) != board {
		t.Errorf("a refused request changed the storyboard: %s", b.read(videoBoard))
	}
}

func TestARedrawFromTheBrowserIsPaidOnceAndCanBeUndone(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"id": "door", "scene": "A door", "image": "a.png"}]}`)
	b.write(b.home+"/.rind/config.json", `{"defaults": {"image_provider": "openai", "image_model": "gpt-image-2"}}`) // and no text model
	s := b.serve()
	if price := getJSON[struct{ Cost float64 }](s, decafRoute+"/price?shot=door"); price.Cost < 0.01 {
		t.Errorf("the price is %v", price.Cost)
	}
	s.Do("POST", decafRoute+"/draw", `{"shot": "door"}`).Want(200)
	s.Do("POST", decafRoute+"/draw", `{"shot": "door"}`).Want(409)
	job := s.endedJob()
	s.Do("POST", decafRoute+"/draw", `{"shot": "door"}`).Want(409)
	if drawn := len(b.fake.ImageRequests()); job.Error != "" || drawn != 1 || strings.Contains(b.read(videoBoard), "a.png") {
		t.Fatalf("%d pictures were drawn: %+v\n%s", drawn, job, b.read(videoBoard))
	}
	b.run("undo")
	wantParts(t, b.read(videoBoard), "a.png")
}
