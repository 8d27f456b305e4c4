package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

const responsesFields = `model instructions input tools tool_choice parallel_tool_calls stream store include reasoning
	max_output_tokens prompt_cache_key prompt_cache_options text truncation metadata`

type responsesBody struct {
	Model, Instructions string
	Input               []json.RawMessage
	Tools               []struct {
		Name, Description string
		Parameters        json.RawMessage
		Strict            bool
	}
	Stream    bool
	Include   []string
	MaxTokens *int   `json:"max_output_tokens"`
	CacheKey  string `json:"prompt_cache_key"`
}

type responsesItem struct {
	Type, ID, Role  string
	Content, Output blocks
	CallID          string `json:"call_id"`
	Name, Arguments string
	Summary         []struct{ Text string }
	Encrypted       string `json:"encrypted_content"`
}

func decodeResponses(r *Request) error {
	r.API = Responses
	body, fields, err := decodeBody[responsesBody](r, responsesFields, "Unknown parameter: '%s'.")
	r.Model, r.System = body.Model, body.Instructions
	if err != nil {
		return err
	}
	r.encrypt = slices.Contains(body.Include, "reasoning.encrypted_content")
	r.addPrefix("", fields["tools"])
	r.addPrefix("", fields["instructions"])
	for _, t := range body.Tools {
		r.Tools = append(r.Tools, llm.Tool{Name: t.Name, Description: t.Description, Schema: t.Parameters})
		if t.Strict && !closed(t.Parameters) {
			return refuse("Invalid schema for function '%s': 'required' must include every key in properties, "+
				"and 'additionalProperties' must be false.", t.Name)
		}
	}
	unfollowed := "" // a reasoning item that nothing has followed yet
	for _, raw := range body.Input {
		r.addPrefix("", raw)
		item, err := decodeAs[responsesItem](raw)
		if err == nil {
			err = decodeResponsesItem(r, item, raw)
		}
		if err != nil {
			return err
		}
		if unfollowed != "" && r.Last().Role != llm.RoleAssistant {
			break
		}
		unfollowed = ""
		if item.Type == "reasoning" {
			unfollowed = cmp.Or(item.ID, "rs")
		}
	}
	switch {
	case unfollowed != "":
		return refuse("Item '%s' of type 'reasoning' was provided without its required following item.", unfollowed)
	case !body.Stream:
		return refuse("llmtest: only streams are served")
	case len(r.Messages) == 0:
		return refuse("Missing required parameter: 'input'.")
	case len(body.CacheKey) > 64:
		return refuse("Invalid 'prompt_cache_key': string too long.")
	case body.MaxTokens != nil && *body.MaxTokens < 16:
		return refuse("Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16.")
	}
	if err := checkTools(r.Tools); err != nil {
		return err
	}
	return checkPairs(r.Messages, 64, "No tool output found for function call %s.",
		"No tool call found for function call output with call_id %s.")
}

// closed reports whether an object schema requires all of its properties, and allows no others.
func closed(schema json.RawMessage) bool {
	var root struct {
		Properties           map[string]json.RawMessage
		Required             []string
		AdditionalProperties json.RawMessage
	}
	if json.Unmarshal(schema, &root) != nil {
		return false
	}
	return len(root.Required) == len(root.Properties) && string(root.AdditionalProperties) == "false"
}

func decodeResponsesItem(r *Request, item responsesItem, raw json.RawMessage) error {
	if len(item.ID) > 64 {
		return refuse("Invalid 'id': string too long. Expected a string with maximum length 64.")
	}
	textType := "input_text"
	if item.Role == "assistant" {
		textType = "output_text"
	}
	text, images, err := decodeResponsesContent(slices.Concat(item.Content, item.Output), textType)
	switch kind := cmp.Or(item.Type, "message"); {
	case err != nil:
		return err
	case kind == "message" && item.Role == "user":
		r.addUser(true, text, images...)
	case kind == "message" && item.Role == "assistant":
		r.assistant().Content += text
	case kind == "function_call":
		m := r.assistant()
		if strings.HasPrefix(item.ID, "fc_rs_") && m.Replay == nil {
			return refuse("Item '%s' of type 'function_call' was provided without its required 'reasoning' item.", item.ID)
		}
		m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: item.CallID, Name: item.Name, Arguments: json.RawMessage(item.Arguments)})
	case kind == "function_call_output":
		r.Messages = append(r.Messages, llm.Message{Role: llm.RoleTool, ToolCallID: item.CallID, Content: text, Images: images})
	case kind != "reasoning":
		return refuse("Invalid item of type '%s' with role '%s'.", kind, item.Role)
	case item.Summary == nil:
		return refuse("Missing required parameter: 'summary'.")
	case item.Encrypted == "":
		return &failure{
			http.StatusNotFound, "", "Item with id '" + item.ID + "' not found. Items are not persisted when `store` is set to false.",
		}
	case item.Encrypted != sign(r.Model):
		return &failure{http.StatusBadRequest, "invalid_encrypted_content", "The encrypted content could not be verified."}
	default:
		r.assistant().Replay = r.replayed(raw)
	}
	return nil
}

func decodeResponsesContent(content blocks, textType string) (text string, images []llm.Image, err error) {
	for _, raw := range content {
		part, err := decodeAs[struct {
			Type, Text string
			ImageURL   string `json:"image_url"`
		}](raw)
		switch {
		case err != nil:
			return "", nil, err
		case part.Type == textType || part.Type == "text" && len(content) == 1:
			text += part.Text
		case part.Type == "input_image" && textType == "input_text":
			image, err := decodeDataURL(part.ImageURL)
			if err != nil {
				return "", nil, err
			}
			images = append(images, image)
		default:
			return "", nil, refuse("Invalid value: '%s'. Supported values are: '%s'.", part.Type, textType)
		}
	}
	return text, images, nil
}

func streamResponses(out *stream, r *Request, step Step, serial string) {
	out.event("response.created", `"response":{"id":"resp_%s","object":"response","status":"in_progress","output":[]}`, serial)
	var done []string
	// item streams one output item: its fields while partial, its text in pieces, then its whole fields.
	item := func(id, whole, partial, deltaEvent, text string) {
		at, head := len(done), fmt.Sprintf(`{"id":%q,`, id)
		out.event("response.output_item.added", `"output_index":%d,"item":%s`, at, head+partial+"}")
		out.each(text, func(piece string) {
			out.event(deltaEvent, `"item_id":%q,"output_index":%d,"delta":%s`, id, at, piece)
		})
		done = append(done, head+whole+"}")
		out.event("response.output_item.done", `"output_index":%d,"item":%s`, at, done[at])
	}
	id := serial
	if step.Reasoning != "" {
		encrypted := "null"
		id = "rs_" + serial
		if r.encrypt {
			encrypted = quote(sign(r.Model))
		}
		const format = `"type":"reasoning","summary":[%s],"encrypted_content":%s`
		whole := fmt.Sprintf(format, `{"type":"summary_text","text":`+quote(step.Reasoning)+"}", encrypted)
		item(id, whole, fmt.Sprintf(format, "", `"partial"`), "response.reasoning_summary_text.delta", step.Reasoning)
	}
	if step.Text != "" {
		phase := "final_answer"
		if len(step.Calls) > 0 {
			phase = "commentary"
		}
		message := fmt.Sprintf(`"type":"message","role":"assistant","phase":%q,`, phase)
		whole := message + fmt.Sprintf(`"status":"completed","content":[{"type":"output_text",`+
			`"text":%s,"annotations":[]}]`, quote(step.Text))
		item("msg_"+id, whole, message+`"status":"in_progress","content":[]`, "response.output_text.delta", step.Text)
	}
	for i, call := range step.Calls {
		head := fmt.Sprintf(`"type":"function_call","call_id":%s,"name":%s,"arguments":`, quote(call.ID), quote(call.Name))
		arguments := string(call.Arguments)
		item(fmt.Sprintf("fc_%s_%d", id, i), head+quote(arguments), head+`""`, "response.function_call_arguments.delta", arguments)
	}
	status, details, u := "completed", "null", step.Usage
	if step.Truncated {
		status, details = "incomplete", `{"reason":"max_output_tokens"}`
	}
	usage := fmt.Sprintf(`{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d,"cache_write_tokens":%d},`+
		`"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":%d}}`,
		u.prompt(), u.CacheRead, u.CacheWrite, u.Output, u.Reasoning)
	out.event("response."+status, `"response":{"id":"resp_%s","status":%q,"error":null,"incomplete_details":%s,"output":[%s],"usage":%s}`,
		serial, status, details, strings.Join(done, ","), usage)
}
