package agent

// Traits are what a tool says of itself, so that gates, workers and front ends
// need no list of names. They are not sent to the model. The zero value suits a
// tool that nothing is known about: it may write anything.
type Traits struct {
	// Writes says which of the user's files a call can change.
	Writes Reach
	// Spends is set if a call makes a paid request of its own.
	Spends bool
	Kind   Kind
	// EndsTurn is set on a tool whose job is to give the turn's answer.
	EndsTurn bool
	// ManagerOnly keeps the tool from every worker.
	ManagerOnly bool
	// Tags are labels of the program's own, to pick tools by.
	Tags []string
}

// A Reach says which files a tool can change.
type Reach int

const (
	// WritesAnything is a tool whose changes can't be known before it runs.
	WritesAnything Reach = iota
	// WritesPaths is a tool that changes only the Paths of its [Action].
	WritesPaths
	// WritesNothing is a tool that changes no file.
	WritesNothing
)

// A Kind is the sort of work that a tool does, in the words of the Agent Client
// Protocol. Editors pick an icon by it. The empty Kind is any other work.
type Kind string

// The kinds.
const (
	KindRead    Kind = "read"
	KindSearch  Kind = "search"
	KindEdit    Kind = "edit"
	KindExecute Kind = "execute"
	KindThink   Kind = "think"
	KindFetch   Kind = "fetch"
)

// OnlyLooks reports whether the tool reads or searches, and neither writes nor spends.
func (t Traits) OnlyLooks() bool {
	return (t.Kind == KindRead || t.Kind == KindSearch) && t.Writes == WritesNothing && !t.Spends
}

// With returns the tool with these traits.
func (t Tool) With(traits Traits) Tool {
	t.Traits = traits
	return t
}

// Traits returns those of delegate_task or of one of Config.Tools, and whether there is such a tool.
func (a *Agent) Traits(name string) (Traits, bool) {
	if name == delegateName {
		return delegateTraits(), true
	}
	tool, found := findTool(a.config.Tools, name)
	return tool.Traits, found
}

func findTool(tools []Tool, name string) (Tool, bool) {
	for _, tool := range tools {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}
