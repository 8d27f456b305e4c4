package llmtest

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/rind/rind/llm"
)

// A failure is an error response. Code is the service's name for it.
type failure struct {
	status  int
	code    string
	message string
}

func (f *failure) Error() string { return f.message }

func badRequest(message string) *failure { return &failure{http.StatusBadRequest, "", message} }

// refuse returns an error in a service's words, which are not Go's style.
func refuse(format string, args ...any) error { return badRequest(fmt.Sprintf(format, args...)) }

func (f *failure) write(w http.ResponseWriter, r *Request) {
	var body string
	switch message := quote(f.message); {
	case r.API == Anthropic:
		body = fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s}}`, cmp.Or(f.code, "invalid_request_error"), message)
	case r.API.isGemini():
		body = fmt.Sprintf(`{"error":{"code":%d,"message":%s,"status":%q}}`, f.status, message, cmp.Or(f.code, "INVALID_ARGUMENT"))
	case r.openRouter:
		body = fmt.Sprintf(`{"error":{"code":%d,"message":%s}}`, f.status, message)
	default:
		body = fmt.Sprintf(`{"error":{"message":%s,"type":"invalid_request_error","param":null,"code":%q}}`, message, f.code)
	}
	writeJSON(w, f.status, body)
}

// pick returns the failure of the service that was asked.
func pick(r *Request, openAI, openRouter, anthropic, gemini failure) *failure {
	switch {
	case r.API == Anthropic:
		return &anthropic
	case r.API.isGemini():
		return &gemini
	case r.openRouter:
		return &openRouter
	}
	return &openAI
}

func failureOf(r *Request, kind llm.ErrorKind, reason string) *failure {
	switch kind {
	case llm.Transient:
		return pick(r,
			failure{429, "rate_limit_exceeded", "Rate limit reached on tokens per min (TPM). Reduce the prompt or try again shortly."},
			failure{502, "", "The model is down"},
			failure{529, "overloaded_error", "Overloaded"},
			failure{503, "UNAVAILABLE", "The model is overloaded. Please try again later."})
	case llm.OutOfCredit:
		return pick(r,
			failure{429, "insufficient_quota", "You exceeded your current quota, please check your plan and billing details."},
			failure{402, "", "Insufficient credits"},
			failure{400, "", "Your credit balance is too low to access the Anthropic API."},
			failure{402, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."})
	case llm.BadKey:
		return pick(r,
			failure{401, "invalid_api_key", "Incorrect API key provided"},
			failure{401, "", "User not found."},
			failure{401, "authentication_error", "invalid x-api-key"},
			failure{400, "", "API key not valid. Please pass a valid API key."})
	case llm.UnknownModel:
		return pick(r,
			failure{404, "model_not_found", "The model `" + r.Model + "` does not exist or you do not have access to it."},
			failure{400, "", r.Model + " is not a valid model ID"},
			failure{404, "not_found_error", "model: " + r.Model},
			failure{404, "NOT_FOUND", "models/" + r.Model + " is not found for API version v1beta"})
	case llm.ContextFull:
		return overflow(r, r.tokens()-1)
	case llm.BadImage:
		return pick(r,
			failure{400, "invalid_image_format", "You uploaded an unsupported image."},
			failure{404, "", "No endpoints found that support image input"},
			failure{400, "", "Could not process image"},
			failure{400, "", "Unable to process input image."})
	case llm.Refused:
		if r.openRouter {
			return &failure{403, "", r.Model + " requires moderation. Your input was flagged for " + quote(cmp.Or(reason, "violence"))}
		}
		return &failure{400, "moderation_blocked", cmp.Or(reason, "Your request was rejected by the safety system.")}
	}
	return badRequest(cmp.Or(reason, "The request is not valid."))
}

func overflow(r *Request, window int) *failure {
	n := r.tokens()
	openAI := failure{400, "context_length_exceeded",
		fmt.Sprintf("This model's maximum context length is %d tokens. However, you requested %d tokens.", window, n)}
	return pick(r, openAI, openAI,
		failure{400, "", fmt.Sprintf("prompt is too long: %d tokens > %d maximum", n, window)},
		failure{400, "", fmt.Sprintf("The input token count (%d) exceeds the maximum number of tokens allowed (%d).", n, window)})
}
