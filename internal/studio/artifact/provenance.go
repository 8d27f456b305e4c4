package artifact

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/llm"
)

// Provenance is the record of how an artifact was made.
type Provenance struct {
	Version   int       `json:"version"`
	CreatedAt time.Time `json:"created_at"`
	// Prompt is the text as it was sent.
	Prompt string `json:"prompt"`
	// Asked is the part of Prompt that was asked for, before rind added to it. Older records lack it.
	Asked string `json:"asked,omitempty"`
	// Provider and Model are empty for an image that rind didn't draw.
	Provider string   `json:"provider"`
	Model    string   `json:"model"`
	Settings Settings `json:"settings"`
	Skill    string   `json:"skill"`
	Space    string   `json:"space"`
	Episode  string   `json:"episode,omitempty"`
	// Shot is set on a take of a storyboard's shot.
	Shot       *Shot    `json:"shot,omitempty"`
	Characters []string `json:"characters,omitempty"`
	// Looks has "slug:look" for each character who was drawn in a named look.
	Looks      []string `json:"looks,omitempty"`
	References []string `json:"references,omitempty"`
	Session    string   `json:"session"`
	// Cost is in US dollars, with reviews and redraws, and nil when unknown.
	Cost   *float64 `json:"cost"`
	Review *Review  `json:"review,omitempty"`
	// Source is the file that the image was saved from.
	Source string `json:"source,omitempty"`
	// Reproduces is the [Artifact.Ref] whose request was sent again.
	Reproduces string `json:"reproduces,omitempty"`
	// Sources are what a video was made from.
	Sources []Source `json:"sources,omitempty"`
	// Workflow is the graph that ComfyUI was sent.
	Workflow *workflow.Filled `json:"workflow,omitempty"`
	// Inputs are in the order sent. The first output is the artifact itself.
	Inputs  []Input  `json:"inputs"`
	Outputs []Output `json:"outputs"`
}

// Settings are what was asked for beside the prompt, and what the service was told.
type Settings struct {
	AspectRatio string `json:"aspect_ratio,omitempty"`
	Size        string `json:"size,omitempty"`
	Voice       string `json:"voice,omitempty"`
	// Avoid is what went to a workflow's negative prompt.
	Avoid string `json:"avoid,omitempty"`
	// Seed is written as text, since many readers of JSON would round it.
	Seed *uint64           `json:"seed,omitempty,string"`
	Sent map[string]string `json:"sent,omitempty"`
}

// A Review is the vision model's verdict on an image.
type Review struct {
	Model    string   `json:"model"`
	Passed   bool     `json:"passed"`
	Problems []string `json:"problems,omitempty"`
	Redraws  int      `json:"redraws"`
}

// An Input is an image that went with the prompt.
type Input struct {
	// Path is where it came from: from the project's root, or only a file name
	// if Outside is set. SHA256 is that file's.
	Path    string `json:"path"`
	Outside bool   `json:"outside,omitempty"`
	SHA256  string `json:"sha256"`
	// Loose is set on a file that was given by its path, and not as a character or a reference.
	Loose bool `json:"loose,omitempty"`
	// Kept names the copy of the bytes that were sent: their SHA-256 and an extension.
	Kept string `json:"kept"`
}

// An Output is a file beside the record.
type Output struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// NewProvenance starts a record for a model named "provider:model", or for none.
func NewProvenance(model string) Provenance {
	provider, id, _ := strings.Cut(model, ":")
	return Provenance{Version: 1, CreatedAt: time.Now().UTC(), Provider: provider, Model: id, Inputs: []Input{}}
}

// Amend changes the record beside an artifact's file.
func Amend(file string, change func(*Provenance)) error {
	return disk.EditJSON(filepath.Join(filepath.Dir(file), recordName), 0o644, func(record *Provenance) error {
		change(record)
		return nil
	})
}

// ModelName is "provider:model", or empty.
func (p Provenance) ModelName() string {
	if p.Model == "" {
		return ""
	}
	return p.Provider + ":" + p.Model
}

// Hash returns the SHA-256 of data in hex.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// NewInput describes the file at an absolute path, which held source and was sent as sent.
func (s Store) NewInput(path string, source, sent []byte) Input {
	in := Input{Path: s.Short(path), SHA256: Hash(source), Kept: keptName(sent)}
	if filepath.IsAbs(in.Path) {
		in.Path = filepath.Base(path)
		in.Outside = true
	}
	return in
}

// A Pool is a folder of inputs named by their content, so a portrait is kept
// once however many images used it.
type Pool string

// Pool returns the folder that keeps the inputs of saved artifacts.
func (s Store) Pool() Pool { return Pool(filepath.Join(s.shelves()[0], ".inputs")) }

func keptName(data []byte) string {
	_, ext, _ := picture.Sniff(data)
	return Hash(data) + ext
}

// Keep adds images to the pool, and mends a copy that has changed.
func (p Pool) Keep(images []llm.Image) error {
	for _, m := range images {
		name := keptName(m.Data)
		if _, err := p.load(Input{Kept: name}); err == nil {
			continue
		}
		if err := disk.Write(filepath.Join(string(p), name), m.Data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Load returns the inputs exactly as they were sent.
func (p Pool) Load(inputs []Input) ([]llm.Image, error) {
	images := make([]llm.Image, len(inputs))
	for i, in := range inputs {
		var err error
		images[i], err = p.load(in)
		if err != nil {
			return nil, fmt.Errorf("input %s: %w", in.Path, err)
		}
	}
	return images, nil
}

func (p Pool) load(in Input) (llm.Image, error) {
	path := filepath.Join(string(p), filepath.Base(in.Kept))
	data, err := picture.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return llm.Image{}, fmt.Errorf("its kept copy %s is missing", path)
	} else if err != nil {
		return llm.Image{}, err
	}
	mime, _, ok := picture.Sniff(data)
	if !ok || keptName(data) != in.Kept {
		return llm.Image{}, fmt.Errorf("its kept copy %s has changed", path)
	}
	return llm.Image{MIME: mime, Data: data, Source: in.Path}, nil
}
