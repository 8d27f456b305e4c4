package slash

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/sorting"
)

// columns aligns lines whose cells end in tabs.
func columns(lines []string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.Join(lines, "\n"))
	_ = w.Flush() // a Builder doesn't fail
	return text.String()
}

func help(own []control.Command) string {
	var lines []string
	for _, c := range slices.Concat(control.Commands(), own) {
		lines = append(lines, strings.TrimSpace("/"+c.Name+" "+c.Args)+"\t"+c.Help)
	}
	return columns(lines)
}

func costReport(bills []agent.Bill) string {
	if len(bills) == 0 {
		return "Nothing is spent yet."
	}
	lines := []string{"\trequests\tuncached\tcached\toutput\tcost"}
	row := func(name string, b agent.Bill) {
		cost := caption.Cost(b.Cost, b.Unpriced)
		uncached := b.InputTokens + b.CacheWriteTokens
		lines = append(lines, fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%s", name, b.Requests, uncached, b.CachedTokens, b.OutputTokens, cost))
	}
	var total agent.Bill
	for _, b := range bills {
		total.Add(b)
		row(strings.TrimSpace(b.Model+" "+b.Purpose), b)
	}
	if len(bills) > 1 {
		row("total", total)
	}
	return columns(lines)
}

// contextReport shows what every request carries, in bytes, largest tools first.
func (c Commands) contextReport() string {
	system, tools := c.Prefix()
	messages := c.Conversation.History().Messages()
	size := func(tool agent.Tool) int { return len(tool.Name) + len(tool.Description) + len(tool.Schema) }
	sorting.Stable(tools, func(a, b agent.Tool) int { return cmp.Compare(size(b), size(a)) })
	toolBytes, historyBytes := 0, 0
	for _, tool := range tools {
		toolBytes += size(tool)
	}
	for _, m := range messages {
		historyBytes += len(m.Content) + len(m.Context)
	}
	lines := []string{
		fmt.Sprintf("system prompt\t%d bytes", len(system)),
		fmt.Sprintf("  instruction files\t%d", len(c.Settings.Current().Instructions)),
		fmt.Sprintf("%d messages\t%d bytes", len(messages), historyBytes),
		fmt.Sprintf("%d tools\t%d bytes", len(tools), toolBytes),
	}
	for _, tool := range tools[:min(len(tools), 10)] {
		lines = append(lines, fmt.Sprintf("  %s\t%d", tool.Name, size(tool)))
	}
	return columns(lines)
}
