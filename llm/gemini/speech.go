package gemini

import (
	"cmp"
	"context"
	"mime"
	"strconv"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// NewSpeech returns a speech model, which reads its text word for word and tells the language from it.
func NewSpeech(config llm.Config) llm.SpeechModel {
	e := wire.NewImageEndpoint(config) // billed like a picture, even if it breaks off
	return speechModel{e, newClient(e)}
}

type speechModel struct {
	*wire.Endpoint
	client *wire.Client
}

type speechConfig struct {
	VoiceConfig struct {
		Voice string `json:"voice"`
	} `json:"voiceConfig"`
}

// The prebuilt voices.
const (
	femaleVoices = "Kore Aoede Leda Zephyr Sulafat Despina Erinome Gacrux Autonoe Callirrhoe Laomedeia Achernar Pulcherrima Vindemiatrix"
	maleVoices   = "Charon Puck Orus Fenrir Achird Algieba Iapetus Schedar Umbriel Algenib Alnilam Enceladus Rasalgethi Sadachbia " +
		"Sadaltager Zubenelgenubi"
)

func (speechModel) Voices(context.Context) ([]llm.Voice, error) {
	var voices []llm.Voice
	for name := range strings.FieldsSeq(femaleVoices) {
		voices = append(voices, llm.Voice{Name: name, Gender: "female"})
	}
	for name := range strings.FieldsSeq(maleVoices) {
		voices = append(voices, llm.Voice{Name: name, Gender: "male"})
	}
	return voices, nil
}

func (m speechModel) Speak(ctx context.Context, req llm.SpeechRequest) (llm.SpeechReply, error) {
	out := request{Contents: []content{userTurn(llm.Message{Content: req.Text})}}
	out.Config.Modalities = []string{"AUDIO"}
	out.Config.Speech.VoiceConfig.Voice = req.Voice
	body, err := m.client.PostJSON(ctx, modelPath(m.Endpoint, "generateContent"), wire.Marshal(out))
	if err != nil {
		return llm.SpeechReply{}, m.Failure(ctx, err)
	}
	var r response
	if err := wire.Decode(body, &r); err != nil {
		return llm.SpeechReply{}, m.BrokeOff("the reply is not JSON: %.100s", body)
	}
	if wire.Present(r.Error) {
		return llm.SpeechReply{}, m.Classify(0, nil, body)
	}
	c := r.candidate()
	audio := recording(c.Content.Parts)
	format := wire.SoundFormat(audio)
	if whole := c.FinishReason == "STOP" || c.FinishReason == ""; format == "" || !whole {
		reason := cmp.Or(r.PromptFeedback.BlockReason, c.FinishReason, "no reason given")
		return llm.SpeechReply{Usage: r.usage()}, m.Errorf(llm.Refused, "no whole recording came back (%s)", reason)
	}
	return llm.SpeechReply{Audio: audio, Format: format, Usage: r.usage()}, nil
}

// recording returns the reply's file. Older models send bare samples, as "audio/L16;rate=24000".
func recording(parts []part) []byte {
	var data []byte
	var mimeType string
	for _, p := range parts {
		if p.Image != nil {
			data = append(data, p.Image.Data...)
			mimeType = p.Image.MIMEType
		}
	}
	kind, parameters, _ := mime.ParseMediaType(mimeType)
	if kind != "audio/l16" && kind != "audio/pcm" {
		return data
	}
	rate, _ := strconv.Atoi(parameters["rate"])
	return wire.WAV(data, cmp.Or(rate, wire.PCMRate))
}
