//go:build chromium && unix

package main

import (
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestWebStudioTurns(t *testing.T) {
	b := cafeBox(t, func(llmtest.Request) {})
	b.fake.Add(
		llmtest.Use("write_storyboard", twoShots), llmtest.Say("Both are drawn."), llmtest.Say("A refill, then."), llmtest.Say("It goes on."),
	)
	b.browse(t, "studio-turns")
	b.usedUp()
	asked := b.fake.Requests()
	wantParts(t, string(asked[len(asked)-1].Body), "from rind, not from the user")
}
