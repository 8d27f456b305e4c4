package llmtest

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/rind/rind/llm"
)

// list answers a GET: each service's list of models, and OpenRouter's check of a key.
func (s *Server) list(w http.ResponseWriter, r *Request, path string) {
	if path == "/v1/audio/voices" && !r.openRouter || r.openRouter && strings.HasSuffix(r.Path, "/models?output_modalities=speech") {
		s.listVoices(w, r)
		return
	}
	r.API = Chat
	format, frame := `{"id":%s,"object":"model"}`, `{"object":"list","data":[%s]}`
	switch {
	case path == "/v1beta/models":
		r.API, format, frame = Gemini, `{"name":%s,"supportedGenerationMethods":["generateContent"]}`, `{"models":[%s]}`
	case path == "/v1/models" && r.Header.Get("Anthropic-Version") != "":
		r.API, format, frame = Anthropic, `{"id":%s,"type":"model"}`, `{"has_more":false,"data":[%s]}`
	case path == "/v1/images/models" && r.openRouter:
		format = `{"id":%s,"supported_parameters":{"input_references":{"type":"range","min":0,"max":14},` +
			`"resolution":{"type":"enum","values":["1K","2K","4K"]},` +
			`"aspect_ratio":{"type":"enum","values":["` + strings.ReplaceAll(commonRatios, " ", `","`) + `"]}}}`
	case path != "/v1/models" && (path != "/v1/key" || !r.openRouter):
		http.Error(w, "404 page not found", http.StatusNotFound)
		return
	}
	if public := r.openRouter && path != "/v1/key"; !public && !s.authorised(r) {
		failureOf(r, llm.BadKey, "").write(w, r)
		return
	}
	if refusal := s.checkWorkspace(r); refusal != nil {
		refusal.write(w, r)
		return
	}
	if path == "/v1/key" {
		writeJSON(w, http.StatusOK, `{"data":{"label":"llmtest","limit":null,"usage":0}}`)
		return
	}
	models := s.script.Models
	if models == nil {
		models = []string{"test-model"}
	}
	var entries []string
	for _, id := range models {
		if r.API == Gemini {
			id = "models/" + id
		}
		entries = append(entries, fmt.Sprintf(format, quote(id)))
	}
	writeJSON(w, http.StatusOK, fmt.Sprintf(frame, strings.Join(entries, ",")))
}
