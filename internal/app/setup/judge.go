package setup

import (
	"context"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

// Judge asks the text model about a command, on the call's bill.
func (s *Setup) Judge(ctx context.Context, call *agent.Call, system, prompt string) (string, error) {
	model, err := s.Text(s.Project.TextModel())
	if err != nil {
		return "", err
	}
	req := llm.Request{System: system, Messages: []llm.Message{{Role: llm.RoleUser, Content: prompt}}}
	charge := agent.Charge{Model: model.Name(), Purpose: "judge", Price: s.Facts(model.Name()).Price}
	if cost := charge.Price.Cost(llm.Usage{Input: len(system+prompt) / 3, Output: 200}); cost != nil {
		charge.Estimate = *cost
	}
	var reply llm.Reply
	_, err = call.Pay(ctx, charge, func() (usage llm.Usage, err error) {
		reply, err = model.Generate(ctx, req, nil)
		return reply.Usage, err
	})
	return reply.Message.Content, err
}
