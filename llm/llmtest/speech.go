package llmtest

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

const (
	routeVoices  = "af_bella af_heart am_adam am_michael bf_emma bm_george zf_xiaobei zm_yunxi"
	geminiVoices = "Achernar Achird Algenib Algieba Alnilam Aoede Autonoe Callirrhoe Charon Despina Enceladus Erinome Fenrir Gacrux " +
		"Iapetus Kore Laomedeia Leda Orus Puck Pulcherrima Rasalgethi Sadachbia Sadaltager Schedar Sulafat Umbriel Vindemiatrix " +
		"Zephyr Zubenelgenubi"
)

// SpeechRequests returns the speech requests so far, refused ones included.
func (s *Server) SpeechRequests() []Request { return s.recorded(Request.isSpeech) }

func (r Request) isSpeech() bool { return r.API == OpenAISpeech || r.API == GeminiSpeech }

func decodeSpeech(r *Request) error {
	r.API = OpenAISpeech
	body, _, err := decodeBody[struct {
		Model, Input, Voice string
		Format              string `json:"response_format"`
	}](r, "model input voice response_format speed instructions", "Unknown parameter: '%s'.")
	formats := []string{"mp3", "wav", "pcm"}
	if r.openRouter {
		formats = []string{"pcm", "mp3"}
	}
	format := cmp.Or(body.Format, formats[0])
	r.Model, r.Prompt, r.Settings = body.Model, body.Input, settings("voice", body.Voice, "response_format", format)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(body.Input) == "" || utf8.RuneCountInString(body.Input) > 4096:
		return refuse("Invalid 'input': expected a string with length 1 to 4096.")
	case !slices.Contains(formats, format):
		return refuse("Invalid response_format %q.", format)
	case !slices.Contains(strings.Fields(routeVoices), body.Voice):
		return refuse("Voice '%s' not found. Available voices: %s", body.Voice, routeVoices)
	}
	return nil
}

func decodeGeminiSpeech(r *Request, generationConfig json.RawMessage) error {
	config, err := decodeAs[struct {
		Temperature, TopP, TopK *float64
		SpeechConfig            struct{ VoiceConfig struct{ Voice string } }
	}](generationConfig)
	voice := config.SpeechConfig.VoiceConfig.Voice
	r.API, r.Prompt, r.Settings = GeminiSpeech, r.Last().Content, settings("voice", voice)
	switch {
	case err != nil:
		return err
	case !strings.Contains(r.Model, "tts"):
		return refuse("This model does not support the requested response modalities: audio")
	case cmp.Or(config.Temperature, config.TopP, config.TopK) != nil:
		return refuse("Sampling parameters are not supported for this model.")
	case !slices.Contains(strings.Fields(geminiVoices), voice):
		return refuse("Voice name %s is not supported.", voice)
	}
	return nil
}

// listVoices answers as Kokoro-FastAPI does, or as OpenRouter does for its speech models.
func (s *Server) listVoices(w http.ResponseWriter, r *Request) {
	voices := wire.Marshal(strings.Fields(routeVoices))
	r.API = OpenAISpeech
	switch {
	case r.openRouter:
		writeJSON(w, http.StatusOK, fmt.Sprintf(`{"data":[{"id":"hexgrad/kokoro-82m","supported_voices":%s},`+
			`{"id":"test/cloning","supported_voices":null}]}`, voices))
	case !s.authorised(r):
		failureOf(r, llm.BadKey, "").write(w, r)
	default:
		writeJSON(w, http.StatusOK, fmt.Sprintf(`{"voices":%s}`, voices))
	}
}

// speak answers with a tone at the voice's own pitch, 60 ms for each character. An MP3 is silent.
func speak(w http.ResponseWriter, r *Request, step Step) {
	samples := make([]byte, 0, 2*wire.PCMRate)
	count := wire.PCMRate * 60 / 1000 * utf8.RuneCountInString(r.Prompt)
	pitch := float64(150 + crc32.ChecksumIEEE([]byte(r.Settings["voice"]))%300)
	for i := range count {
		samples = binary.LittleEndian.AppendUint16(samples, uint16(int16(8000*math.Sin(2*math.Pi*pitch*float64(i)/wire.PCMRate))))
	}
	audio, mime := wire.WAV(samples, wire.PCMRate), "audio/wav"
	switch format := r.Settings["response_format"]; {
	case format == "pcm" || r.API == GeminiSpeech && olderGemini(r.Model):
		audio, mime = samples, "audio/L16;codec=pcm;rate=24000"
	case format == "mp3":
		const frameSamples, frameBytes = 576, 96 // MPEG-2 layer III, mono, 24 kHz, 32 kbit/s
		frame := append([]byte{0xff, 0xf3, 0x44, 0xc0}, make([]byte, frameBytes-4)...)
		audio, mime = slices.Repeat(frame, count/frameSamples+1), "audio/mpeg"
	}
	if r.API == OpenAISpeech {
		w.Header().Set("Content-Type", mime)
		_, _ = w.Write(audio)
		return
	}
	usage := cmp.Or(step.Usage, &Usage{Input: r.tokens(), Output: 25 * count / wire.PCMRate})
	candidate := fmt.Sprintf(`"content":{"role":"model","parts":[{"inlineData":{"mimeType":%q,"data":%q}}]},"finishReason":"STOP"`,
		mime, base64.StdEncoding.EncodeToString(audio))
	if step.Fail == llm.Refused {
		candidate = `"finishReason":"SAFETY"`
	}
	writeJSON(w, http.StatusOK, fmt.Sprintf(`{"candidates":[{%s}],"usageMetadata":%s}`, candidate, geminiUsage(*usage)))
}
