package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
)

// BenchmarkLongSession reports what a keystroke and a delta cost with 2,000
// messages on record, over what they cost with 10. The target is at most 1.5.
func BenchmarkLongSession(b *testing.B) {
	steps := map[string]func(r *rig, n int){
		"keystroke": func(r *rig, n int) {
			r.Update([]tea.KeyPressMsg{{Code: 'a', Text: "a"}, {Code: tea.KeyBackspace}}[n%2])
		},
		"delta": func(r *rig, n int) {
			r.emit(says("some words "))
			if n%50 == 49 {
				r.emit(rind.Retry{}.Event(), says("again ")) // keeps the record at its length
			}
		},
	}
	for name, step := range steps {
		b.Run(name, func(b *testing.B) {
			rigs := [2]*rig{recorded(b, 10), recorded(b, 2000)}
			var spent [2]time.Duration
			for n := 0; b.Loop(); n++ {
				for i, r := range rigs {
					start := time.Now()
					step(r, n)
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[1].Microseconds())/float64(b.N), "µs@2000")
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "2000/10")
		})
	}
}

func recorded(b *testing.B, messages int) *rig {
	agent := session()
	agent.History = nil
	for range messages / 2 {
		agent.History = append(agent.History, rind.UserText{Content: "go on"}.Event(), rind.AssistantText{Content: answer}.Event())
	}
	return newRig(b, agent, 130, 40)
}
