// Package images is the studio's tools for drawing, editing and saving. They
// attach portraits, traits and a space's rules themselves, so that a series
// stays consistent whatever the model remembers.
package images

import (
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/skill"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/llm"
)

// Instructions is the tools' part of the system prompt, when there is an image model.
const Instructions = "generate_image is for a picture outside an episode. Never pass it a short intent as typed: expand it, " +
	"by a skill if one fits, into subject, setting, light, framing and what to avoid. Ask for several images in one step. " +
	"Check each preview, then keep what is good with save_artifact.\n"

const drawsAtOnce = 4

// Config is what one conversation's tools work with. Its functions are called
// only while a tool runs, perhaps from several goroutines.
type Config struct {
	// Policy knows the project's root, and Dir is rind's folder in it.
	Policy *policy.Policy
	Dir    string
	// Session returns the id and folder of the session, where drawings go.
	Session func() (id, dir string)
	// Model returns the image model, and its price or nil. Without Model there
	// is only save_artifact.
	Model func() (llm.ImageModel, *llm.Price, error)

	// The rest are optional.

	// Reviewer returns the vision model. Setting it turns the review on.
	Reviewer func() (llm.Model, *llm.Price, error)
	// Writer returns the text model's name, for the provenance of texts.
	Writer func() string
	// Size is for calls that give none.
	Size string
	// Space returns the space for calls that name none, or "".
	Space func() string
	// ImageSkill and TextSkill return the skill in use for each, or nil.
	ImageSkill, TextSkill func() *skill.Compiled
}

// A Studio draws for one conversation. It is safe for concurrent use.
type Studio struct {
	Config
	library   library.Store
	spaces    space.Store
	artifacts artifact.Store
	slots     chan struct{}
	// lastCost is the best guess at the next image's cost.
	lastCost atomic.Pointer[float64]
}

// New does no I/O.
func New(config Config) *Studio {
	root := config.Policy.Root()
	return &Studio{
		Config: config, slots: make(chan struct{}, drawsAtOnce),
		library: library.Open(root, config.Dir), spaces: space.Open(root, config.Dir), artifacts: artifact.Open(root, config.Dir),
	}
}

// Tools returns generate_image, edit_image and save_artifact.
func (s *Studio) Tools() []agent.Tool {
	save := agent.NewPlannedTool("save_artifact",
		"Keep an image or a text for good, with its provenance, and add it to an episode if given.", s.planSave)
	save.Traits = agent.Traits{Writes: agent.WritesAnything, Tags: []string{policy.ForDrawing}}
	if s.Model == nil {
		return []agent.Tool{save}
	}
	generate := agent.NewPlannedTool("generate_image",
		"Draw one image. Adds the portraits, traits and style of the characters, references (slugs) and space itself.", s.planGenerate)
	edit := agent.NewPlannedTool("edit_image", "Change one thing in an image, as a new image.", s.planEdit)
	generate.Traits = agent.Traits{Writes: agent.WritesAnything, Spends: true, Tags: []string{policy.ForDrawing}}
	edit.Traits = agent.Traits{Writes: agent.WritesAnything, Spends: true}
	generate.Concurrent, edit.Concurrent = true, true
	return []agent.Tool{watched(generate), watched(edit), save}
}

// optional calls a function that may be nil.
func optional[T any](f func() T) (value T) {
	if f != nil {
		value = f()
	}
	return value
}

// gated returns the paths for the policy to rule on. Outside a project,
// drawings are in the user's folder, and using one again needs no consent.
func (s *Studio) gated(paths ...string) []string {
	_, dir := s.Session()
	sessions, err := filepath.EvalSymlinks(filepath.Dir(dir))
	var gated []string
	for _, path := range paths {
		_, inside := s.artifacts.Rel(path)
		if inside || dir == "" || err != nil || !strings.HasPrefix(path, sessions+string(filepath.Separator)) {
			gated = append(gated, path)
		}
	}
	return gated
}
