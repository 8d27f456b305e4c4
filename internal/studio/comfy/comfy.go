// Package comfy draws by running a user's workflow on their ComfyUI.
package comfy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/llm"
)

// A Model is one workflow on one server. It is safe for concurrent use.
type Model struct {
	client
	store workflow.Store
}

// New returns the workflow that config.Model names. It does no I/O.
func New(config llm.Config, store workflow.Store) *Model { return &Model{client{config}, store} }

// Name implements [llm.ImageModel].
func (m *Model) Name() string { return m.name() }

// Workflow reads the workflow's file, so that a change to it holds from the next picture on.
func (m *Model) Workflow() (*workflow.Workflow, error) { return m.store.Load(m.config.Model) }

// Draw implements [llm.ImageModel].
func (m *Model) Draw(ctx context.Context, req llm.ImageRequest) (llm.ImageReply, error) {
	filled, err := m.Fill(ctx, req, "")
	if err != nil {
		return llm.ImageReply{}, err
	}
	drawn, err := m.Run(ctx, filled, req.References, func(string) {})
	return llm.ImageReply{Image: drawn, Settings: filled.Sent}, err
}

// Fill returns the graph for a request. One with no seed gets a new seed.
func (m *Model) Fill(ctx context.Context, req llm.ImageRequest, avoid string) (workflow.Filled, error) {
	w, err := m.Workflow()
	if err != nil {
		return workflow.Filled{}, err
	}
	// Some nodes take no seed beyond 31 bits.
	r := workflow.Request{Prompt: req.Prompt, Avoid: avoid, AspectRatio: req.AspectRatio, Size: req.Size, Seed: rand.Uint64N(1 << 31)}
	if req.Seed != nil {
		r.Seed = *req.Seed
	}
	for _, reference := range req.References {
		r.Files = append(r.Files, fileName(reference))
	}
	return w.Fill(r, func(class string) (workflow.Class, error) { return m.class(ctx, class) })
}

// MayReplay says why a graph from the project's records may not run, if it may not.
func (m *Model) MayReplay() error {
	if !m.store.Trusted {
		return workflow.ErrUntrusted
	}
	return nil
}

// Run uploads the references that a graph was filled with, and returns its picture. It calls
// progress, from the calling goroutine, with a line for each change. When ctx ends, so does the job.
func (m *Model) Run(ctx context.Context, f workflow.Filled, references []llm.Image, progress func(string)) (llm.Image, error) {
	files := map[string][]byte{}
	for _, reference := range references {
		files[fileName(reference)] = reference.Data
	}
	if f.Blank != "" {
		data, err := blank(f.Blank)
		if err != nil {
			return llm.Image{}, err
		}
		files[workflow.BlankFile(f.Blank)] = data
	}
	for name, data := range files {
		stored, err := m.upload(ctx, name, data)
		if err != nil {
			return llm.Image{}, err
		}
		f.Graph = f.Graph.WithFile(name, stored)
	}
	j := &job{client: m.client, graph: f.Graph, output: f.Output, progress: progress}
	return j.run(ctx)
}

// fileName goes by content: the server keeps a portrait once, and a recorded graph finds it again.
func fileName(m llm.Image) string {
	_, ext, _ := picture.Sniff(m.Data)
	return fmt.Sprintf("rind-%.12x%s", sha256.Sum256(m.Data), ext)
}

func blank(size string) ([]byte, error) {
	var width, height int
	_, err := fmt.Sscanf(size, "%dx%d", &width, &height)
	if err != nil || min(width, height) < 1 || max(width, height) > 1<<14 {
		return nil, errors.New("the size of the blank picture is not WxH: " + size)
	}
	var out bytes.Buffer
	err = png.Encode(&out, image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.White}))
	return out.Bytes(), err
}
