package control

// Event types about turns and conversations.
const (
	// TypeTurnChanges carries [TurnChanges]. It comes just before the end of a
	// turn that changed files, and is stored with the conversation.
	TypeTurnChanges = "turn:changes"
	// TypeReview carries a [Review].
	TypeReview = "review"
	// TypeRewound carries [Rewound].
	TypeRewound = "rewound"
	// TypeSwitch carries a [Switch].
	TypeSwitch = "switch"
)

// TurnChanges sums up what a turn did to the project's files.
type TurnChanges struct {
	// Turn counts the user's messages, from 1.
	Turn  int          `json:"turn"`
	Files []FileChange `json:"files"`
	// LeftOut has a sentence for each kind of change that undo can't take back.
	LeftOut []string `json:"left_out,omitempty"`
}

// A FileChange is what happened to one file.
type FileChange struct {
	Path string `json:"path"`
	// Status is "added", "modified", "deleted" or "renamed".
	Status string `json:"status"`
	// From is a renamed file's old path.
	From    string `json:"from,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// A Review is a set of changes to read through.
type Review struct {
	Title string `json:"title"`
	// Diff is in git's format, with its headers for renames, modes and binary files.
	Diff    string   `json:"diff"`
	LeftOut []string `json:"left_out,omitempty"`
}

// Rewound says that the conversation went back to just before a turn. The front
// end draws it again from [Agent.Replay], and puts Message in the input.
type Rewound struct {
	Turn    int    `json:"turn"`
	Message string `json:"message"`
}

// Switch tells the front end to draw another conversation, and to send its
// input there from now on.
type Switch struct {
	Thread string `json:"thread"`
}
