package conversation

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
)

// An excerpt has this many characters before and after the word that was found.
const (
	excerptBefore = 20
	excerptAfter  = 80
)

// A Match is a conversation that a search found.
type Match struct {
	session.Latest
	// Excerpt is from the first message that has the query's first word. It is empty if only the name has.
	Excerpt string
}

// Search returns at most limit conversations, the last used first, whose name and
// messages have every word of the query. Case and accents don't count.
func Search(ctx context.Context, sessions session.Store, query string, limit int) ([]Match, error) {
	wanted := strings.Fields(words.Fold(query))
	if len(wanted) == 0 {
		return nil, nil
	}
	all, err := sessions.Conversations(math.MaxInt)
	if err != nil {
		return nil, err
	}
	var matches []Match
	for _, latest := range all {
		if len(matches) == limit || ctx.Err() != nil {
			break
		}
		chain, _ := sessions.LoadText(latest.ID) // resuming it names what is wrong
		said := spoken(chain.Entries)
		text := words.Fold(latest.Name + "\n" + strings.Join(said, "\n"))
		lacks := func(word string) bool { return !strings.Contains(text, word) }
		if !slices.ContainsFunc(wanted, lacks) {
			matches = append(matches, Match{latest, excerpt(said, wanted[0])})
		}
	}
	return matches, ctx.Err()
}

// spoken returns what the user and the model have said since the conversation was last cleared.
func spoken(entries []session.Entry) (said []string) {
	for _, e := range entries {
		switch {
		case e.Task != "":
		case e.Reset != nil && e.Reset.Clear:
			said = nil
		case e.Message != nil && e.Message.Role != llm.RoleTool:
			said = append(said, cmp.Or(answerSummary(e), e.Message.Content))
		}
	}
	return said
}

func excerpt(messages []string, word string) string {
	has := func(text string) bool { return strings.Contains(words.Fold(text), word) }
	at := slices.IndexFunc(messages, has)
	if at < 0 {
		return ""
	}
	// Folding changes lengths, so the word's end is that of the shortest beginning that has it.
	text := []rune(words.Line(messages[at]))
	end := sort.Search(len(text), func(n int) bool { return has(string(text[:n])) })
	start := max(end-len([]rune(word))-excerptBefore, 0)
	shown := string(text[start:min(end+excerptAfter, len(text))])
	if start > 0 {
		return "…" + shown
	}
	return shown
}
