package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rind/rind/llm"
)

const (
	maxMessage = 500
	checkURL   = "check the provider's base URL and api"
	// OllamaAdvice is for a prompt that a local server cut without a word.
	OllamaAdvice = "raise the server's context window; for Ollama, set OLLAMA_CONTEXT_LENGTH"
)

// An errorBody is a failure in any service's shape.
type errorBody struct {
	Error, Message, Detail, Details json.RawMessage
	Code, Type, Status, Param       json.RawMessage
	Moderation                      json.RawMessage `json:"moderation_details"`
	Metadata                        struct {
		Raw      json.RawMessage
		Provider string `json:"provider_name"`
	}
}

// A cause is what a body says: message is for people, and codes for classing.
type cause struct {
	message, codes string
	status         int
}

func parseCause(body []byte, depth int) cause {
	body = bytes.TrimSpace(body)
	var text string
	var list []json.RawMessage
	var c errorBody
	switch {
	case depth > 6 || !Present(body) || body[0] == '<':
		return cause{}
	case json.Unmarshal(body, &text) == nil:
		return parseCause([]byte(text), depth+1)
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return parseCause(list[0], depth+1)
	case json.Unmarshal(body, &c) != nil:
		return cause{message: string(body)}
	}
	out := cause{codes: string(bytes.Join([][]byte{c.Code, c.Type, c.Status, c.Details}, []byte(" ")))}
	out.status, _ = strconv.Atoi(strings.Trim(string(c.Code), `"`))
	for _, field := range []json.RawMessage{c.Error, c.Message, c.Detail} {
		inner := parseCause(field, depth+1)
		out = cause{cmp.Or(out.message, inner.message), out.codes + " " + inner.codes, cmp.Or(out.status, inner.status)}
	}
	if upstream := parseCause(c.Metadata.Raw, depth+1); upstream.message != "" {
		out.message = cmp.Or(c.Metadata.Provider, out.message) + ": " + upstream.message
		out.codes += " " + upstream.codes
	}
	if json.Unmarshal(c.Param, &text) == nil && !strings.Contains(out.message, text) {
		out.message += " [" + text + "]"
	}
	if Present(c.Moderation) {
		out.message += " " + string(c.Moderation)
	}
	if out.message == "" && depth == 0 {
		out.message = string(body)
	}
	return out
}

// Present reports whether a JSON field was there, and not null.
func Present(field json.RawMessage) bool { return len(field) > 0 && string(field) != "null" }

// Classify turns an error body into an error. The status is 0 for an error
// that came inside a successful response.
func (e *Endpoint) Classify(status int, header http.Header, body []byte) *llm.Error {
	c := parseCause(body, 0)
	inSuccess := status == 0
	if inSuccess && c.status >= 400 && c.status < 600 {
		status = c.status
	}
	statusLine := strings.TrimSpace("HTTP " + strconv.Itoa(status) + " " + http.StatusText(status))
	failure := e.Errorf(llm.Invalid, "%s", cmp.Or(c.message, statusLine))
	text := strings.ToLower(c.message + " " + c.codes)
	failure.Status, failure.RetryAfter = status, retryAfter(header, text)
	failure.Kind, failure.Advice = kindOf(status, text, failure.RetryAfter > 0)
	switch should := header.Get("X-Should-Retry"); {
	case should == "true" && failure.Kind == llm.Invalid:
		failure.Kind = llm.Transient
	case should == "false" && failure.Kind == llm.Transient:
		failure.Kind = llm.Invalid
	case failure.Kind == llm.BadKey && e.APIKey == "":
		failure.Advice = "no API key is set for this provider"
	case status/100 == 3:
		failure.Message, failure.Advice = e.oneLine("the server redirects to "+header.Get("Location")), checkURL
	}
	if inSuccess || status == http.StatusRequestTimeout || status == http.StatusGatewayTimeout || status == 524 {
		e.noRetryIfBilled(failure)
	}
	return failure
}

// kindOf goes by the body first, since services disagree on statuses. The order
// matters: billing and rate limits also talk of tokens and shorter prompts.
func kindOf(status int, text string, asksToWait bool) (kind llm.ErrorKind, advice string) {
	has := func(fragments ...string) bool { return containsAny(text, fragments) }
	switch {
	case has("tool_use_failed", "output_parse_failed"): // Groq couldn't parse what the model wrote this time
		return llm.Transient, ""
	case status == http.StatusPaymentRequired && !asksToWait,
		has("spending cap", "credits are depleted", "monthly spending limit"), // Gemini, xAI
		has("insufficient_quota", "credit_balance_exhausted", "spend_limit_"), // OpenAI
		has("usage_limit_exceeded", "billing_hard_limit"),                     // OpenAI
		has("billing_error", "credit balance is too low", "api usage limits"), // Anthropic
		has("perday", "key limit exceeded", "models-per-day"):                 // Gemini's quotaId, OpenRouter
		return llm.OutOfCredit, ""
	case has("request too large"):
		return llm.ContextFull, "one request is over your per-minute token limit: compact the conversation, or raise the limit"
	case status == http.StatusTooManyRequests, status == http.StatusPaymentRequired,
		has("rate_limit", "rate limit", "slow_down", "overloaded", "resource_exhausted"):
		return llm.Transient, ""
	case status == http.StatusUnauthorized,
		has("invalid_api_key", "authentication_error", "api key not valid", "api key expired"),
		has("api_key_invalid", "unregistered callers", "reported as leaked"):
		return llm.BadKey, ""
	case status == http.StatusRequestEntityTooLarge,
		has("context_length_exceeded", "exceeds the context window", "maximum context length"), // OpenAI, OpenRouter, vLLM
		has("prompt is too long", "exceed context limit", "request_too_large"),                 // Anthropic
		has("input token count") && has("exceeds the maximum"), has("payload size exceeds"),    // Gemini
		has("input token count") && has("only supports up to"), has("input is too long"), // Vertex, Bedrock
		has("maximum prompt length", "reduce the length of the messages"),                      // xAI, Groq
		has("longer than the model's context length", "longer than the maximum model length"),  // Together, vLLM
		has("exceeded model token limit", "context window exceeds limit"),                      // Kimi, MiniMax
		has("range of input length", "maximum allowed input length", "prompt too long"),        // Qwen, OpenRouter, Ollama
		has("exceed_context_size", "available context size", "context size has been exceeded"), // llama.cpp
		has("context length is only", "exceeds the context length", "context length exceeded"), // vLLM, Ollama, gateways
		has("model_context_window_exceeded", "more than max tokens allowed"),                   // Z.ai
		has("prompt token count") && has("exceeds the limit"), has("configured context size"),  // Copilot, local servers
		has("greater than the context length", "contextwindowexceeded"): // LM Studio, LiteLLM
		return llm.ContextFull, ""
	case has("no user query found"):
		return llm.ContextFull, OllamaAdvice
	case has("moderation", "content_policy", "content_filter", "flagged", "guardrail", "safety system", "bio_policy", "policy_violation"):
		return llm.Refused, ""
	case has("v1/responses") && has("chat/completions", "only supported in") && !has("only supported in v1/chat"):
		return llm.Invalid, `set the provider's api to "responses"`
	case has("enable-auto-tool-choice", "--jinja", "does not support tools", "support tool use"):
		return llm.Invalid, "pick a model that can call tools, and start its server with tool calls on"
	case has("failed to parse tool call arguments", "failed to parse grammar", "jinja exception"): // llama.cpp, with status 500
		return llm.Invalid, ""
	case has("after role 'tool'", "roles must alternate", "with a length of 9", "strings with length 9"): // Mistral, with any status
		return llm.Invalid, ""
	case has("image input", "input image", "invalid image", "invalid_image", "unsupported image", "process image"),
		has("image_url", "image.source", "image exceeds", "image dimensions", "image does not match", "too many images"),
		has("support image", "support vision", "multimodal", "unsupported mime type"),
		has("image_parse", "image_too_", "image_file", "base64_image", "unsupported_image"): // codes in a Responses stream
		return llm.BadImage, "remove the image, or pick a model that takes it"
	case has("model_not_found", "not a valid model", "invalid model", "model not exist", "no endpoints found for"),
		status == http.StatusNotFound && has("model") && !has("/v1/models"):
		return llm.UnknownModel, ""
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusNotImplemented:
		return llm.Invalid, checkURL
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status >= 500,
		status == 0 && !has("invalid_", "permission_", "data_residency"):
		return llm.Transient, ""
	}
	return llm.Invalid, ""
}

func containsAny(text string, fragments []string) bool {
	return slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(text, fragment) })
}

func retryAfter(header http.Header, text string) time.Duration {
	waits := []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		waits = append(waits, time.Until(date).String())
	}
	for _, lead := range []string{`"retrydelay":`, "try again in "} { // Gemini's RetryInfo, and OpenAI inside a stream
		_, rest, _ := strings.Cut(text, lead)
		rest = strings.TrimLeft(rest, ` "`)
		end := strings.IndexAny(rest+" ", ` ",`)
		waits = append(waits, strings.TrimSuffix(rest[:end], "."))
	}
	for _, wait := range waits {
		if d, err := time.ParseDuration(wait); err == nil && d >= 0 {
			return max(d, time.Millisecond)
		}
	}
	return 0
}

// oneLine makes a server's words fit to print. Some servers repeat the key.
func (e *Endpoint) oneLine(text string) string {
	if len(e.APIKey) >= 12 {
		text = strings.ReplaceAll(text, e.APIKey, "[key]")
	}
	text = e.hideHeaders(text)
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > maxMessage {
		text = text[:maxMessage] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
