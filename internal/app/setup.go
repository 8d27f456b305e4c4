package app

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/workers"
	"github.com/rind/rind/internal/tools/workspace/instructions"
	"github.com/rind/rind/llm"
)

// A setup is what follows from the settings as they stood at one moment.
type setup struct {
	app     *App
	project *project.Project
	// instructions are the project's instruction files, and their names.
	instructions     string
	instructionFiles []string
	workers          []workers.Definition
	image            func() (imageModel, error)

	mu sync.Mutex
	// models are kept, since an adapter learns what its server takes.
	models map[project.ModelRef]llm.Model
	known  map[string]agent.Facts
}

type imageModel struct {
	llm.ImageModel
	price *llm.Price
}

func (a *App) newSetup(p *project.Project) *setup {
	s := &setup{app: a, project: p, models: map[project.ModelRef]llm.Model{}, known: map[string]agent.Facts{}}
	s.instructions, s.instructionFiles = instructions.Load(a.policy)
	var problems []string
	s.workers, problems = workers.Load(s.canDraw(), append([]string{filepath.Join(p.Home, "agents")}, p.TeamPaths("agents")...)...)
	a.warn(problems...)
	s.image = sync.OnceValues(func() (imageModel, error) {
		if demo := a.options.Demo; demo != nil {
			return imageModel{ImageModel: demo.Image}, nil
		}
		baseURL := ""
		if p.ImageModel().Provider == a.first.ImageModel().Provider {
			baseURL = a.options.ImageBaseURL
		}
		model, price, err := provider.Image(p, p.ImageModel(), baseURL)
		return imageModel{model, price}, err
	})
	return s
}

func (s *setup) canDraw() bool { return s.project.ImageModel().Model != "" && !s.app.options.ReadOnly }

func (s *setup) baseURL(ref project.ModelRef) string {
	if ref.Provider != s.app.first.TextModel().Provider {
		return ""
	}
	return s.app.options.BaseURL
}

func (s *setup) text(ref project.ModelRef) (llm.Model, error) {
	if demo := s.app.options.Demo; demo != nil {
		return demo.Text, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if model := s.models[ref]; model != nil {
		return model, nil
	}
	model, err := provider.Text(s.project, ref, s.baseURL(ref))
	if err == nil {
		s.models[ref] = model
	}
	return model, err
}

func (s *setup) facts(model string) agent.Facts {
	s.mu.Lock()
	defer s.mu.Unlock()
	facts, ok := s.known[model]
	if !ok {
		facts = provider.Facts(s.project, model)
		s.known[model] = facts
	}
	return facts
}

// traced writes a model's requests into a session's timeline.
type traced struct {
	llm.Model
	session *session.Session
}

func (t traced) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	t.session.TraceRequest(req)
	reply, err := t.Model.Generate(ctx, req, onDelta)
	t.session.TraceReply(reply, err)
	return reply, err
}
