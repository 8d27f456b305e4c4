package conformance

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

type speechService struct {
	provider, model, format string
	voice                   llm.Voice
}

func (s speechService) start(t *testing.T, key string, steps ...llmtest.Step) (llm.SpeechModel, *llmtest.Server) {
	fake, err := llmtest.Start(llmtest.Script{Key: "right", Speech: steps})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fake.Close)
	config := llm.Config{Provider: s.provider, Model: s.model, APIKey: key, BaseURL: fake.URL}
	if s.provider == "gemini" {
		return gemini.NewSpeech(config), fake
	}
	return openai.NewSpeech(config), fake
}

func TestSpeechModels(t *testing.T) {
	for _, s := range []speechService{
		{"kokoro", "kokoro", "wav", llm.Voice{Name: "zm_yunxi", Language: "zh", Gender: "male"}},
		{"openrouter", "hexgrad/kokoro-82m", "mp3", llm.Voice{Name: "bf_emma", Language: "en-GB", Gender: "female"}},
		{"gemini", "gemini-3.8-flash-tts", "wav", llm.Voice{Name: "Kore", Gender: "female"}},
		{"gemini", "gemini-2.5-pro-tts", "wav", llm.Voice{Name: "Orus", Gender: "male"}},
	} {
		t.Run(s.model, func(t *testing.T) {
			model, fake := s.start(t, "right")
			voices, err := model.Voices(t.Context())
			if err != nil || !slices.Contains(voices, s.voice) {
				t.Errorf("voices %v, error %v", voices, err)
			}
			for _, voice := range voices {
				reply, err := model.Speak(t.Context(), llm.SpeechRequest{Text: `"<还>"`, Voice: voice.Name})
				if err != nil || reply.Format != s.format || reply.Usage.Input == 0 {
					t.Fatalf("%s: format %q, usage %v, error %v", voice.Name, reply.Format, reply.Usage, err)
				}
				if s.format == "wav" && int(binary.LittleEndian.Uint32(reply.Audio[40:])) != 5*60*48 {
					t.Fatalf("the header %q is not that of 300 ms", reply.Audio[:44])
				}
			}
			if sent := fake.SpeechRequests(); len(sent) != len(voices) || sent[0].Prompt != `"<还>"` || fake.Err() != nil {
				t.Errorf("%d requests, error %v", len(sent), fake.Err())
			}
			for name, c := range map[string]struct {
				key  string
				step llmtest.Step
				want llm.ErrorKind
			}{
				"a wrong key": {"wrong", llmtest.Step{}, llm.BadKey},
				"busy":        {"right", llmtest.Step{Fail: llm.Transient}, llm.Transient},
				"refused":     {"right", llmtest.Step{Fail: llm.Refused}, llm.Refused},
				"broken off":  {"right", llmtest.Step{Break: true}, llm.Invalid},
				"a web page":  {"right", llmtest.Step{Body: "<html>Sign in to this network, or ask at the desk for help.</html>"}, llm.Invalid},
			} {
				model, _ := s.start(t, c.key, c.step)
				_, err := model.Speak(t.Context(), llm.SpeechRequest{Text: "Hi.", Voice: s.voice.Name})
				if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != c.want {
					t.Errorf("%s: error %v, of kind %q", name, err, llm.KindOf(err))
				}
			}
		})
	}
}

func TestARouteThatTakesOnlyBareSamples(t *testing.T) {
	refusal := llmtest.Step{Status: 400, Body: `{"error":{"message":"This model only supports response_format=pcm"}}`}
	model, _ := speechService{provider: "openrouter", model: "google/tts"}.start(t, "right", refusal)
	reply, err := model.Speak(t.Context(), llm.SpeechRequest{Text: "Hi.", Voice: "af_bella"})
	if err != nil || reply.Format != "wav" || len(reply.Audio) != 44+3*60*48 {
		t.Errorf("format %q, %d bytes, error %v", reply.Format, len(reply.Audio), err)
	}
}
