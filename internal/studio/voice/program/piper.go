package program

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/llm"
)

const modelExt = ".onnx"

// Piper returns the piper program with the voices at an absolute path: one model, or a folder of them.
func Piper(path string, environ func() []string) (Program, error) {
	program, err := exec.LookPath("piper")
	if err != nil {
		return nil, errors.New("piper is not on the PATH; install it with `pipx install piper-tts`")
	}
	models, err := modelsAt(path)
	if err != nil {
		return nil, err
	}
	p := piper{runner: runner{program, environ}}
	for _, model := range models {
		speakers, err := speakersOf(model)
		if err != nil {
			return nil, err
		}
		p.speakers = append(p.speakers, speakers...)
	}
	return p, nil
}

type piper struct {
	runner
	speakers []speaker
}

// A speaker is named after its model's file, and "FILE#NAME" where the model has several.
type speaker struct {
	llm.Voice
	model string
	id    int
}

func modelsAt(path string) ([]string, error) {
	if strings.HasSuffix(path, modelExt) && disk.Exists(path) {
		return []string{path}, nil
	}
	entries, _ := os.ReadDir(path) // the error below says more
	var models []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, modelExt) && name[0] != '.' {
			models = append(models, filepath.Join(path, name))
		}
	}
	if len(models) == 0 {
		return nil, fmt.Errorf("%s is neither a Piper voice (%s) nor a folder of them; `python3 -m piper.download_voices` fetches some",
			path, modelExt)
	}
	return models, nil
}

func speakersOf(model string) ([]speaker, error) {
	config, err := disk.ReadJSON[struct {
		Dataset  string
		Language struct{ Code string }
		Speakers map[string]int `json:"speaker_id_map"`
	}](model + ".json")
	if err != nil {
		return nil, fmt.Errorf("a Piper voice needs the %s.json that came with it: %w", modelExt, err)
	}
	voice := llm.Voice{Name: strings.TrimSuffix(filepath.Base(model), modelExt), Language: strings.ReplaceAll(config.Language.Code, "_", "-")}
	if len(config.Speakers) < 2 {
		women := strings.Fields("alba amy cori hfc_female huayan jenny_dioco kathleen kerstin kristin ljspeech ramona siwis")
		men := strings.Fields("alan bryce danny gilles hfc_male joe john karlsson norman northern_english_male ryan thorsten")
		voice.Gender = genderOf(config.Dataset, women, men)
		return []speaker{{Voice: voice, model: model}}, nil
	}
	var speakers []speaker
	for _, name := range slices.Sorted(maps.Keys(config.Speakers)) {
		speakers = append(speakers, speaker{llm.Voice{Name: voice.Name + "#" + name, Language: voice.Language}, model, config.Speakers[name]})
	}
	return speakers, nil
}

func (piper) Name() string { return "piper" }

func (piper) ModelFor(req llm.SpeechRequest) string {
	model, _, _ := strings.Cut(req.Voice, "#")
	return "piper:" + model
}

func (p piper) Voices(context.Context) ([]llm.Voice, error) {
	voices := make([]llm.Voice, len(p.speakers))
	for i, s := range p.speakers {
		voices[i] = s.Voice
	}
	return voices, nil
}

func (p piper) Speak(ctx context.Context, req llm.SpeechRequest) (llm.SpeechReply, error) {
	at := slices.IndexFunc(p.speakers, func(s speaker) bool { return s.Name == req.Voice })
	if at < 0 {
		return llm.SpeechReply{}, fmt.Errorf("piper has no voice %q", req.Voice)
	}
	s := p.speakers[at]
	return p.record(ctx, req.Text, "--model", s.model, "--speaker", strconv.Itoa(s.id), "--output_file")
}
