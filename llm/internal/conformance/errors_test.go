package conformance

import (
	"testing"
	"time"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// An answer is an error response. Status 0 sends the body inside a stream.
type answer struct {
	status int
	body   string
}

func (a answer) step() llmtest.Step {
	if a.status == 0 {
		return sse(a.body)
	}
	return llmtest.Step{Status: a.status, Body: a.body}
}

// classed tries every adapter, since gateways pass one vendor's errors through another's API.
func classed(t *testing.T, kind llm.ErrorKind, answers ...answer) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t)
		for _, answer := range answers {
			c.Add(answer.step())
			if _, err := c.try(); llm.KindOf(err) != kind {
				t.Errorf("%v: got %q (%v)", answer, llm.KindOf(err), err)
			}
		}
		same(t, len(c.Requests()), len(answers))
	})
}

func coded(status int, code, message string) answer {
	return answer{status, `{"error":{"code":"` + code + `","message":"` + message + `"}}`}
}

func TestSpentCreditAndDailyQuotasAreNotRetried(t *testing.T) {
	classed(t, llm.OutOfCredit,
		answer{429, `{"error":{"type":"insufficient_quota","message":"You exceeded your current quota"}}`},
		coded(429, "credit_balance_exhausted", "No"),
		coded(429, "organization_spend_limit_exceeded", "No"),
		coded(429, "project_spend_limit_exceeded", "No"),
		coded(429, "organization_usage_limit_exceeded", "No"),
		answer{429, `{"error":{"type":"rate_limit_error","message":"No","details":{"error_code":"enforced_spend_limit_reached"}}}`},
		answer{402, `{"error":{"type":"billing_error","message":"No"}}`},
		coded(400, "", "You have reached your specified API usage limits."),
		coded(500, "", "Your credit balance is too low"),
		answer{429, `{"error":{"status":"RESOURCE_EXHAUSTED","message":"You exceeded your current quota",
			"details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]},{"retryDelay":"38s"}]}}`},
		answer{402, `{"error":{"code":402,"message":"Insufficient credits"}}`},
		answer{0, `{"error":{"code":402,"message":"Insufficient credits"}}`})
}

func TestThrottlesAndOutagesAreRetried(t *testing.T) {
	classed(t, llm.Transient,
		coded(0, "rate_limit_exceeded", "Wait"), coded(503, "slow_down", "Wait"), coded(0, "server_is_overloaded", "Wait"),
		answer{529, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`},
		answer{429, `{"error":{"status":"RESOURCE_EXHAUSTED","message":"You exceeded your current quota",
			"details":[{"violations":[{"quotaId":"GenerateRequestsPerMinutePerProject"}]}]}}`},
		answer{503, `{"error":{"code":503,"message":"Loading model","type":"unavailable_error"}}`},
		answer{408, ""}, answer{409, ""}, answer{500, "oops"}, answer{502, "<html>Bad gateway</html>"})
}

func TestARateLimitThatTalksOfTokensIsNoOverflow(t *testing.T) {
	classed(t, llm.Transient,
		coded(429, "", "This would exceed your limit of input tokens per minute. "+
			"Reduce the prompt length or the maximum tokens requested."),
		coded(0, "rate_limit_exceeded", "The prompt is too long for this minute"))
}

func TestOverflowInEveryServersWords(t *testing.T) {
	classed(t, llm.ContextFull,
		coded(400, "context_length_exceeded", "No"),
		coded(400, "", "Your input exceeds the context window of this model."),
		coded(400, "", "This endpoint's maximum context length is 8192 tokens."),
		coded(400, "", "prompt is too long: 210000 tokens > 200000 maximum"),
		answer{413, `{"error":{"type":"request_too_large","message":"No"}}`},
		answer{400, `[{"error":{"code":400,"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]`},
		answer{400, `{"error":{"code":400,"type":"exceed_context_size_error","message":"No","n_prompt_tokens":9,"n_ctx":8}}`},
		answer{400, `{"error":"The number of tokens to keep from the initial prompt is greater than the context length"}`},
		coded(500, "", "no user query found in messages"))
}

func TestOneRequestOverThePerMinuteLimitMustShrink(t *testing.T) {
	classed(t, llm.ContextFull,
		coded(429, "rate_limit_exceeded", "Request too large for gpt-5.2 on tokens per min (TPM): Limit 30000, Requested 45000."))
}

func TestModerationIsARefusal(t *testing.T) {
	classed(t, llm.Refused,
		answer{403, `{"error":{"code":403,"message":"Blocked by a guardrail"}}`},
		coded(0, "bio_policy", "No"), coded(0, "misalignment_policy_violation", "No"), coded(0, "image_content_policy_violation", "No"))
}

func TestARejectedImageIsToldApart(t *testing.T) {
	classed(t, llm.BadImage,
		coded(0, "image_too_large", "No"), coded(0, "invalid_base64_image", "No"), coded(0, "empty_image_file", "No"),
		coded(0, "unsupported_image_media_type", "No"), coded(400, "", "Unsupported MIME type: image/gif"),
		coded(500, "", "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"))
}

func TestPermanentFaultsAreNotRetriedWhateverTheirStatus(t *testing.T) {
	classed(t, llm.Invalid,
		coded(500, "", "Failed to parse tool call arguments as JSON"), coded(400, "", "Failed to parse grammar"),
		coded(0, "data_residency_mismatch", "No"))
}

func TestABadKeyMayComeWithStatus400(t *testing.T) {
	classed(t, llm.BadKey, answer{400, `{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}`})
}

func TestAServerWithoutToolCallsSaysWhatToDo(t *testing.T) {
	c := local.talk(t, reject(400, `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`))
	holds(t, c.fails(llm.Invalid).text, "--enable-auto-tool-choice", "with tool calls on")
}

func TestAWaitMayBeInTheBody(t *testing.T) {
	c := google.talk(t, answer{429, `{"error":{"message":"Wait", "details":[{"retryDelay": "38s"}]}}`}.step())
	same(t, c.fails(llm.Transient).RetryAfter, 38*time.Second)
	c = responses.talk(t,
		sse(`{"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded","message":"Please try again in 1.5s."}}}`))
	same(t, c.fails(llm.Transient).RetryAfter, 1500*time.Millisecond)
}

func TestPaymentRequiredIsRetriedOnlyWithAWait(t *testing.T) {
	step := reject(402, "Requests in flight hold your credit")
	openRouter.talk(t, step).fails(llm.OutOfCredit)
	step.Header = map[string]string{"Retry-After": "2"}
	openRouter.talk(t, step).fails(llm.Transient)
}

func TestTheUpstreamsOwnCauseIsDugOut(t *testing.T) {
	for _, raw := range []string{
		`"prompt is too long"`, `"{\"error\":{\"message\":\"prompt is too long\"}}"`, `{"message":"prompt is too long"}`,
	} {
		for _, code := range []string{`400`, `"400"`} {
			c := openRouter.talk(t,
				sse(`{"error":{"code":`+code+`,"message":"Provider returned error","metadata":{"provider_name":"Acme","raw":`+raw+`}}}`))
			failure := c.fails(llm.ContextFull)
			same(t, failure.Message, "Acme: prompt is too long")
			same(t, failure.Status, 400)
		}
	}
}
