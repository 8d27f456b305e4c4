package llmtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

const (
	geminiFields  = "contents systemInstruction tools toolConfig generationConfig safetySettings cachedContent"
	skipSignature = "skip_thought_signature_validator"
)

type geminiBody struct {
	Contents []struct {
		Role  string
		Parts []json.RawMessage
	}
	SystemInstruction struct{ Parts []geminiPart }
	Tools             []struct {
		FunctionDeclarations []struct {
			Name, Description                string
			Parameters, ParametersJSONSchema json.RawMessage
		}
	}
	GenerationConfig struct {
		ResponseModalities []string
		ImageConfig        map[string]string
		ThinkingConfig     struct {
			ThinkingLevel  string
			ThinkingBudget *int
		}
	}
}

type geminiPart struct {
	Text             *string
	Thought          bool
	ThoughtSignature string
	InlineData       *struct {
		MIMEType string
		Data     []byte
	}
	FunctionCall *struct {
		ID, Name string
		Args     json.RawMessage
	}
	FunctionResponse *struct {
		ID, Name string
		Response *struct{ Output, Error string }
		Parts    []geminiPart
	}
}

func (p geminiPart) empty() bool {
	return p.Text == nil && p.InlineData == nil && p.FunctionCall == nil && p.FunctionResponse == nil && p.ThoughtSignature == ""
}

func olderGemini(model string) bool { return strings.HasPrefix(model, "gemini-2") }

func decodeGemini(r *Request, rest string) error {
	model, method, _ := strings.Cut(rest, ":")
	if method != "generateContent" && method != "streamGenerateContent" {
		return nil
	}
	r.API, r.Model = Gemini, model
	body, fields, err := decodeBody[geminiBody](r, geminiFields, `Invalid JSON payload received. Unknown name "%s": Cannot find field.`)
	if err != nil {
		return err
	}
	r.addPrefix("", fields["tools"])
	r.addPrefix("", fields["systemInstruction"])
	for _, part := range body.SystemInstruction.Parts {
		r.System += *cmp.Or(part.Text, new(""))
	}
	if err := cmp.Or(decodeGeminiTools(r, body), decodeGeminiContents(r, body)); err != nil {
		return err
	}
	config := body.GenerationConfig
	switch thinking := config.ThinkingConfig; {
	case len(r.Body) > 20<<20:
		return refuse("Request payload size exceeds the limit: 20971520 bytes.")
	case len(r.Messages) == 0:
		return refuse("contents is not specified")
	case slices.Contains(config.ResponseModalities, "IMAGE"):
		r.API, r.References, r.Settings = GeminiImage, r.images(), config.ImageConfig
		r.Prompt = r.Last().Content
		return checkGeminiImage(r)
	case slices.Contains(config.ResponseModalities, "AUDIO"):
		return decodeGeminiSpeech(r, fields["generationConfig"])
	case !strings.Contains(r.Path, ":streamGenerateContent?alt=sse"):
		return refuse("llmtest: only streams are served")
	case thinking.ThinkingLevel != "" && thinking.ThinkingBudget != nil:
		return refuse("You can only set only one of thinking budget and thinking level.")
	case thinking.ThinkingLevel != "" && olderGemini(model):
		return refuse("Thinking level is not supported for this model.")
	case r.Last().Role == llm.RoleAssistant:
		return refuse("Requests ending with a model turn are not supported.")
	}
	const mismatch = "Please ensure that the number of function response parts is equal to the number of function call parts (%s)."
	return cmp.Or(checkSigned(r), checkPairs(r.Messages, 256, mismatch, mismatch))
}

// checkSigned wants a signature on each step of the turn that is under way.
func checkSigned(r *Request) error {
	for _, m := range r.turn() {
		if len(m.ToolCalls) > 0 && m.Replay == nil && !olderGemini(r.Model) {
			return refuse("Function call is missing a thought_signature in functionCall parts.")
		}
	}
	for i, m := range r.Messages {
		if m.Replay != nil && len(m.Replay.Data) == 0 {
			r.Messages[i].Replay = nil
		}
	}
	return nil
}

func decodeGeminiTools(r *Request, body geminiBody) error {
	for _, group := range body.Tools {
		for _, t := range group.FunctionDeclarations {
			if t.Parameters != nil && t.ParametersJSONSchema != nil {
				return refuse("parameters and parameters_json_schema must not both be set")
			}
			for _, name := range []string{`"additionalProperties"`, `"$schema"`, `"$ref"`} {
				if bytes.Contains(t.Parameters, []byte(name)) {
					return refuse("Invalid JSON payload received. Unknown name %s at 'tools[0].function_declarations'.", name)
				}
			}
			schema := slices.Concat(t.Parameters, t.ParametersJSONSchema)
			r.Tools = append(r.Tools, llm.Tool{Name: t.Name, Description: t.Description, Schema: schema})
		}
	}
	return checkTools(r.Tools)
}

func decodeGeminiContents(r *Request, body geminiBody) error {
	var calls []llm.ToolCall // of the turn before
	for i, content := range body.Contents {
		if len(content.Parts) == 0 {
			return refuse("contents[%d].parts: contents.parts must not be empty.", i)
		}
		if content.Role != "user" && content.Role != "model" {
			return refuse("Please use a valid role: user, model.")
		}
		answered, afterModel := 0, i == 0 || r.Last().Role == llm.RoleAssistant
		for j, raw := range content.Parts {
			r.addPrefix(content.Role, raw)
			part, err := decodeAs[geminiPart](raw)
			switch {
			case err != nil:
			case part.empty():
				err = refuse("contents[%d].parts[%d].data: required oneof field 'data' must have one initialized field", i, j)
			case part.FunctionCall != nil && afterModel:
				err = refuse("Please ensure that function call turn comes immediately after a user turn or after a function response turn.")
			case content.Role == "model":
				err = decodeGeminiModelPart(r, part, raw)
			case part.FunctionResponse != nil:
				err = decodeGeminiResponse(r, part, calls, answered)
				answered++
			case answered > 0:
				err = refuse("Requests ending with a model turn are not supported.")
			default:
				var images []llm.Image
				images, err = geminiImages(part)
				r.addUser(j == 0, *cmp.Or(part.Text, new("")), images...)
			}
			if err != nil {
				return err
			}
		}
		if answered != len(calls) {
			return refuse("Please ensure that the number of function response parts is equal to the " +
				"number of function call parts of the function call turn.")
		}
		calls = r.Last().ToolCalls
	}
	return nil
}

func decodeGeminiModelPart(r *Request, part geminiPart, raw json.RawMessage) error {
	m := r.assistant()
	if part.Text != nil && !part.Thought {
		m.Content += *part.Text
	}
	name := ""
	if call := part.FunctionCall; call != nil {
		name = call.Name
		if call.Args == nil {
			call.Args = json.RawMessage("{}")
		}
		id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(r.Messages), len(m.ToolCalls)))
		m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: id, Name: name, Arguments: call.Args})
	}
	return takeSignature(r, m, part.ThoughtSignature, name, raw)
}

// takeSignature checks the signature of a call of the named tool, or of text.
func takeSignature(r *Request, m *llm.Message, signature, name string, raw json.RawMessage) error {
	switch signature {
	case "":
	case skipSignature:
		m.Replay = r.replayed(nil) // until checkSigned is done
	case sign(r.Model, name):
		m.Replay = r.replayed(raw)
	default:
		return refuse("Corrupted thought signature.")
	}
	return nil
}

func decodeGeminiResponse(r *Request, part geminiPart, calls []llm.ToolCall, n int) error {
	response := part.FunctionResponse
	switch {
	case n >= len(calls) || response.Name != calls[n].Name:
		return refuse("Please ensure that function response turn comes immediately after a function call turn, " +
			"with the same number of function response parts.")
	case response.Response == nil:
		return refuse("function_response.response: required")
	case len(response.Parts) > 0 && olderGemini(r.Model):
		return refuse("Multimodal function responses are not supported for this model.")
	}
	images, err := geminiImages(response.Parts...)
	r.Messages = append(r.Messages, llm.Message{
		Role: llm.RoleTool, ToolCallID: cmp.Or(response.ID, calls[n].ID), Images: images,
		Content: response.Response.Output + response.Response.Error, IsError: response.Response.Error != "",
	})
	return err
}

func geminiImages(parts ...geminiPart) (images []llm.Image, err error) {
	for _, part := range parts {
		if part.InlineData != nil {
			images = append(images, llm.Image{MIME: part.InlineData.MIMEType, Data: part.InlineData.Data})
			err = cmp.Or(err, checkImage(images[len(images)-1], "png jpeg webp"))
		}
	}
	return images, err
}

func streamGemini(out *stream, r *Request, step Step) {
	usage := geminiUsage(*step.Usage)
	chunk := func(part, end string) {
		out.data(`{"candidates":[{"content":{"role":"model","parts":[%s]},"index":0%s}],"usageMetadata":%s}`, part, end, usage)
	}
	if step.Fail == llm.Refused {
		out.data(`{"candidates":[{"finishReason":"SAFETY","finishMessage":%s}],"usageMetadata":%s}`, quote(step.Text), usage)
		return
	}
	out.each(step.Reasoning, func(piece string) { chunk(`{"text":`+piece+`,"thought":true}`, "") })
	out.each(step.Text, func(piece string) { chunk(`{"text":`+piece+`}`, "") })
	finish, last := "STOP", `{"text":""}`
	for i, call := range step.Calls {
		var args bytes.Buffer
		if json.Compact(&args, call.Arguments) != nil {
			finish = "MALFORMED_FUNCTION_CALL"
			break
		}
		id, signature := `"id":`+quote(call.ID)+",", ""
		if olderGemini(r.Model) {
			id = ""
		}
		if i == 0 {
			signature = `,"thoughtSignature":` + quote(sign(r.Model, call.Name))
		}
		out.cut = len(out.events)
		chunk(fmt.Sprintf(`{"functionCall":{%s"name":%s,"args":%s}%s}`, id, quote(call.Name), &args, signature), "")
	}
	if len(step.Calls) == 0 && step.Reasoning != "" {
		last = `{"text":"","thoughtSignature":` + quote(sign(r.Model, "")) + `}`
	}
	if step.Truncated && finish == "STOP" {
		finish = "MAX_TOKENS"
	}
	chunk(last, `,"finishReason":`+quote(finish))
}

func geminiUsage(u Usage) string {
	return fmt.Sprintf(`{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,`+
		`"thoughtsTokenCount":%d,"totalTokenCount":%d}`,
		u.prompt(), u.CacheRead, u.Output-u.Reasoning, u.Reasoning, u.prompt()+u.Output)
}
