package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rind/rind/llm"
)

func ExampleRepair() {
	cut := []llm.Message{
		{Role: llm.RoleUser, Content: "List the files."},
		{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: "ls:0", Name: "bash"}}},
	}
	for _, m := range llm.Repair(cut)[1:] {
		fmt.Printf("%s %s%s\n", m.Role, m.ToolCallID, m.ToolCalls)
	}
	// Output:
	// assistant [{ls_0 bash {}}]
	// tool ls_0[]
}

func ExamplePrice_Cost() {
	price := &llm.Price{Input: 3, CacheRead: 0.3, Output: 15}
	fmt.Printf("$%.4f\n", *price.Cost(llm.Usage{Input: 1000, CacheRead: 9000}))
	// Output: $0.0057
}

func wreck(r *rand.Rand) []llm.Message {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	id := func() string { return pick("a", "b", "", "call_1", "call_2", "fn.x:0", strings.Repeat("z", 50)) }
	messages := make([]llm.Message, r.IntN(14))
	for i := range messages {
		m := llm.Message{
			Role: llm.Role(pick("user", "assistant", "tool", "tool", "system")), Content: pick("", "\n", "text"), ToolCallID: id(),
		}
		for range r.IntN(3) {
			m.ToolCalls = append(m.ToolCalls, llm.ToolCall{
				ID: id(), Name: pick("ls", "", "1 b"), Arguments: json.RawMessage(pick(`{}`, `{"a":`, `null`, `"x"`, ``)),
			})
		}
		if r.IntN(5) == 0 {
			m.Images = []llm.Image{{Data: []byte(pick("", "png"))}}
		}
		messages[i] = m
	}
	return messages
}

func TestRepairMakesAnyHistoryValid(t *testing.T) {
	validID, validName := regexp.MustCompile(`^[\w-]{1,40}$`), regexp.MustCompile(`^[A-Za-z][\w-]{0,63}$`)
	for seed := range uint64(3000) {
		stored := wreck(rand.New(rand.NewPCG(seed, 0)))
		got := llm.Repair(stored)
		if !reflect.DeepEqual(stored, wreck(rand.New(rand.NewPCG(seed, 0)))) {
			t.Fatalf("seed %d: the argument changed", seed)
		}
		var owed []string
		seen := map[string]bool{}
		for i, m := range got {
			ok := (i > 0 || m.Role == llm.RoleUser) && (strings.TrimSpace(m.Content) != "" || len(m.ToolCalls)+len(m.Images) > 0) &&
				!slices.ContainsFunc(m.Images, func(image llm.Image) bool { return len(image.Data) == 0 })
			ok = ok && (m.Role == llm.RoleTool) == (len(owed) > 0)
			if ok && len(owed) > 0 {
				ok, owed = m.ToolCallID == owed[0], owed[1:]
			}
			for _, call := range m.ToolCalls {
				ok = ok && !seen[call.ID] && validID.MatchString(call.ID) && validName.MatchString(call.Name)
				ok = ok && string(call.Arguments) == "{}"
				seen[call.ID], owed = true, append(owed, call.ID)
			}
			if !ok || i == len(got)-1 && len(owed) > 0 {
				t.Fatalf("seed %d: message %d of %+v", seed, i, got)
			}
		}
		longer := llm.Repair(append(stored, llm.Message{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: "call_1", Name: "ls"}}}))
		if !reflect.DeepEqual(llm.Repair(got), got) || !reflect.DeepEqual(longer[:len(got)], got) {
			t.Fatalf("seed %d: a second or longer repair changed the prefix", seed)
		}
	}
}

func TestRetry(t *testing.T) {
	for name, c := range map[string]struct {
		err      error
		tries    int
		waited   time.Duration
		deadline time.Duration
	}{
		"waits as told, then gives up": {&llm.Error{Kind: llm.Transient, RetryAfter: 38 * time.Second}, 6, 5 * 38 * time.Second, time.Hour},
		"never sits out an hour":       {&llm.Error{Kind: llm.Transient, RetryAfter: time.Hour}, 1, 0, 2 * time.Hour},
		"out of credit is final":       {&llm.Error{Kind: llm.OutOfCredit}, 1, 0, time.Hour},
		"other errors are final":       {errors.New("x"), 1, 0, time.Hour},
		"can be cancelled":             {&llm.Error{Kind: llm.Transient, RetryAfter: time.Minute}, 1, time.Second, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
				defer cancel()
				start, tries := time.Now(), 0
				_, err := llm.Retry(ctx, func() (int, error) { tries++; return 0, c.err }, nil)
				if err == nil || tries != c.tries || time.Since(start) != c.waited {
					t.Errorf("%d tries in %s: %v", tries, time.Since(start), err)
				}
			})
		})
	}
}
