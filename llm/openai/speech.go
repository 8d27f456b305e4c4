package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// NewSpeech returns a model that speaks through a server's audio/speech route,
// as Kokoro-FastAPI, Speaches and OpenRouter have it.
func NewSpeech(config llm.Config) llm.SpeechModel {
	e := wire.NewImageEndpoint(config) // billed like a picture, even if it breaks off
	return speechModel{e, serviceOf(config.Provider).client(e)}
}

type speechModel struct {
	*wire.Endpoint
	client *wire.Client
}

type speechRequest struct {
	Model  string `json:"model"`
	Input  string `json:"input"`
	Voice  string `json:"voice"`
	Format string `json:"response_format"`
}

func (m speechModel) Speak(ctx context.Context, req llm.SpeechRequest) (llm.SpeechReply, error) {
	formats := []string{"wav", "mp3", "pcm"}
	if m.Provider == "openrouter" {
		formats = formats[1:]
	}
	out := speechRequest{Model: m.Model, Input: req.Text, Voice: req.Voice}
	var body []byte
	var err error
	for _, out.Format = range formats {
		body, err = m.client.PostJSON(ctx, "audio/speech", wire.Marshal(out))
		if !wire.Rejects(err, "format") {
			break
		}
	}
	if err != nil {
		return llm.SpeechReply{}, m.Failure(ctx, err)
	}
	if json.Valid(body) {
		return llm.SpeechReply{}, m.Errorf(llm.Invalid, "no sound came back: %.200s", body)
	}
	if out.Format == "pcm" {
		body = wire.WAV(body, wire.PCMRate)
	}
	reply := llm.SpeechReply{Audio: body, Format: wire.SoundFormat(body), Usage: llm.Usage{Input: utf8.RuneCountInString(req.Text)}}
	if reply.Format == "" {
		return llm.SpeechReply{Usage: reply.Usage}, m.Errorf(llm.Invalid, "the reply is not a recording: %.60q", body)
	}
	return reply, nil
}

func (m speechModel) Voices(ctx context.Context) ([]llm.Voice, error) {
	route := "audio/voices"
	if m.Provider == "openrouter" {
		route = "models?output_modalities=speech"
	}
	body, err := m.client.Get(ctx, route)
	if noRoute(err) {
		return nil, nil
	}
	if err != nil {
		return nil, m.Failure(ctx, err)
	}
	var list struct{ Voices, Data []listedVoice }
	_ = wire.Decode(body, &list) // the route is no standard, so a reply of another shape is no list
	listed := append(list.Voices, list.Data...)
	if m.Provider == "openrouter" {
		listed = nil
		for _, model := range list.Data {
			if model.ID == m.Model {
				listed = model.Voices
			}
		}
	}
	var voices []llm.Voice
	for _, entry := range listed {
		if voice := entry.neutral(); voice.Name != "" {
			voices = append(voices, voice)
		}
	}
	return voices, nil
}

// A listedVoice is a name or an object, by the server. On OpenRouter it is a model, which holds its voices.
type listedVoice struct {
	ID, Name, Language, Gender string
	Voices                     []listedVoice `json:"supported_voices"`
}

func (v *listedVoice) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &v.ID)
	}
	type fields listedVoice
	return wire.Decode(data, (*fields)(v))
}

// neutral reads what it can from a name of Kokoro's: af_heart is American and female.
func (v listedVoice) neutral() llm.Voice {
	voice := llm.Voice{Name: cmp.Or(v.ID, v.Name), Language: v.Language}
	if gender := strings.ToLower(v.Gender); gender == "female" || gender == "male" {
		voice.Gender = gender
	}
	if len(voice.Name) < 4 || voice.Name[2] != '_' {
		return voice
	}
	languages := map[byte]string{'a': "en-US", 'b': "en-GB", 'e': "es", 'f': "fr", 'h': "hi", 'i': "it", 'j': "ja", 'p': "pt-BR", 'z': "zh"}
	language, gender := languages[voice.Name[0]], map[byte]string{'f': "female", 'm': "male"}[voice.Name[1]]
	if language != "" && gender != "" {
		voice.Language, voice.Gender = language, gender
	}
	return voice
}
