package gemini

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

type request struct {
	System   *content  `json:"systemInstruction,omitempty"`
	Tools    []toolSet `json:"tools,omitempty"`
	Contents []content `json:"contents"`
	Config   struct {
		MaxTokens  int             `json:"maxOutputTokens,omitempty"`
		Thinking   *thinkingConfig `json:"thinkingConfig,omitempty"`
		Modalities []string        `json:"responseModalities,omitempty"`
		Image      imageConfig     `json:"imageConfig,omitzero"`
		Speech     speechConfig    `json:"speechConfig,omitzero"`
		Seed       *uint64         `json:"seed,omitempty"`
	} `json:"generationConfig"`
}

type toolSet struct {
	Functions []function `json:"functionDeclarations"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"parametersJsonSchema,omitempty"`
}

type thinkingConfig struct {
	IncludeThoughts bool   `json:"includeThoughts"`
	ThinkingBudget  *int   `json:"thinkingBudget,omitempty"`
	ThinkingLevel   string `json:"thinkingLevel,omitempty"`
}

type imageConfig struct {
	AspectRatio string `json:"aspectRatio,omitempty"`
	ImageSize   string `json:"imageSize,omitempty"`
}

type blob struct {
	Data     []byte `json:"data"`
	MIMEType string `json:"mimeType"`
}

const roleUser, roleModel = "user", "model"

type content struct {
	Role  string `json:"role,omitempty"`
	Parts []part `json:"parts"`
}

// A part keeps empty text, which can carry a signature, and the order and digits of arguments.
type part struct {
	Text      *string           `json:"text,omitempty"`
	Thought   bool              `json:"thought,omitempty"`
	Image     *blob             `json:"inlineData,omitempty"`
	Call      *functionCall     `json:"functionCall,omitempty"`
	Response  *functionResponse `json:"functionResponse,omitempty"`
	Signature string            `json:"thoughtSignature,omitempty"`
}

func (p part) text() string { return *cmp.Or(p.Text, new("")) }

type functionCall struct {
	ID   string          `json:"id,omitempty"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

type functionResponse struct {
	ID       string `json:"id,omitempty"`
	Name     string `json:"name"`
	Response struct {
		Output string `json:"output,omitempty"`
		Error  string `json:"error,omitempty"`
	} `json:"response"`
	Parts []part `json:"parts,omitempty"`
}

func encode(a *wire.Attempt, effort string) request {
	var out request
	if a.System != "" {
		out.System = &content{Role: roleUser, Parts: []part{{Text: &a.System}}}
	}
	if len(a.Tools) > 0 {
		out.Tools = []toolSet{{}}
	}
	for _, tool := range a.Tools {
		out.Tools[0].Functions = append(out.Tools[0].Functions, function(tool))
	}
	for i, m := range a.Messages {
		switch m.Role {
		case llm.RoleUser:
			out.Contents = append(out.Contents, userTurn(m))
		case llm.RoleAssistant:
			out.addStep(a, a.Parts(m), wire.Results(a.Messages[i+1:]))
		}
	}
	out.Config.MaxTokens, out.Config.Thinking = a.Cap(0), think(a, effort)
	return out
}

// think asks for a level, and of older models for a budget.
func think(a *wire.Attempt, effort string) *thinkingConfig {
	config := &thinkingConfig{IncludeThoughts: true}
	switch {
	case effort == "":
	case a.Try("thinking level", "thinking_level", "thinkinglevel"):
		config.ThinkingLevel = strings.ToUpper(effort)
		if effort == "none" {
			config.ThinkingLevel = "MINIMAL"
		}
	case a.Try("budget"):
		config.ThinkingBudget = new(wire.ThinkingBudget(effort))
	default:
		a.NoEffort(effort)
	}
	if !a.Try("thinking", "include_thoughts") {
		return nil
	}
	return config
}

func userTurn(m llm.Message) content {
	turn := content{Role: roleUser}
	if text := m.Text(); text != "" {
		turn.Parts = append(turn.Parts, part{Text: &text})
	}
	turn.Parts = append(turn.Parts, imageParts(m.Images)...)
	return turn
}

func imageParts(images []llm.Image) (parts []part) {
	for _, image := range images {
		parts = append(parts, part{Image: &blob{MIMEType: image.MIME, Data: image.Data}})
	}
	return parts
}

// addStep adds a model turn, and one user turn that holds all its results and nothing else.
func (r *request) addStep(a *wire.Attempt, parts []wire.Part, results []llm.Message) {
	if n := len(r.Contents); n == 0 || r.Contents[n-1].Role != roleModel {
		r.Contents = append(r.Contents, content{Role: roleModel})
	}
	turn, responses := &r.Contents[len(r.Contents)-1], content{Role: roleUser}
	images := wire.ResultImages(results)
	inResult := len(images.Images) == 0 || a.Try("multimodal function", "function_response", "function response with")
	for _, p := range parts {
		switch n := len(responses.Parts); {
		case p.Kind == wire.Text:
			turn.Parts = append(turn.Parts, part{Text: &p.Text, Signature: p.Signature})
		case p.Kind == wire.Reasoning:
			turn.Parts = append(turn.Parts, part{Text: &p.Thought, Thought: true, Signature: p.Signature})
		case n < len(results):
			if n == 0 {
				p.Signature = cmp.Or(p.Signature, wire.SkipSignature)
			}
			turn.Parts = append(turn.Parts, part{Call: &functionCall{p.ID, p.Call.Name, p.Call.Arguments}, Signature: p.Signature})
			response := &functionResponse{ID: p.ID, Name: p.Call.Name}
			if results[n].IsError {
				response.Response.Error = results[n].Text()
			} else {
				response.Response.Output = results[n].Text()
			}
			if inResult {
				response.Parts = imageParts(results[n].Images)
			}
			responses.Parts = append(responses.Parts, part{Response: response})
		}
	}
	if len(responses.Parts) > 0 {
		r.Contents = append(r.Contents, responses)
	}
	if !inResult {
		r.Contents = append(r.Contents, userTurn(images))
	}
}
