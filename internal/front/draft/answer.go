package draft

import (
	"strings"

	"github.com/rind/rind"
)

// OffersAlways reports whether a request may be answered with [rind.Always].
func OffersAlways(request rind.ApprovalRequest) bool {
	return request.Always != "" && !request.Dangerous
}

// Answer reads typed text as the answer to a request: yes, always, or no and a
// note. Consent is the word alone, so "a test would help" is no answer.
func Answer(text string, request rind.ApprovalRequest) (rind.ApprovalResponse, bool) {
	word, note, _ := strings.Cut(strings.TrimSpace(text), " ")
	response := rind.ApprovalResponse{ID: request.ID, Note: strings.TrimSpace(note)}
	word = strings.ToLower(strings.TrimRight(word, ",:."))
	switch {
	case note == "" && (word == "y" || word == "yes"):
		response.Decision = rind.Yes
	case note == "" && (word == "a" || word == "always") && OffersAlways(request):
		response.Decision = rind.Always
	case note == "" && (word == "p" || word == "project") && OffersAlways(request):
		response.Decision, response.Save = rind.Always, true
	case word == "n" || word == "no":
		response.Decision = rind.No
	}
	return response, response.Decision != ""
}
