package policy_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/policy"
)

// BenchmarkSandbox runs a warm go test of about a second, by turns in the sandbox and outside it.
func BenchmarkSandbox(b *testing.B) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		b.Fatal(err)
	}
	b.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	s := newSite(b, policy.Workspace, "app", "app/.env")
	s.host(`cd app; git init -q; echo 'module app' >go.mod; mkdir d{1..50}; touch d{1..50}/f{1..20}
		echo 'package app; import ("testing"; "time"); func TestWait(*testing.T) { time.Sleep(800 * time.Millisecond) }' >a_test.go
		go test .`)
	const test = "go test -count=1 ."
	s.allows(test)
	var inside, outside time.Duration
	for b.Loop() {
		start := time.Now()
		s.host("cd app; " + test)
		outside += time.Since(start)
		start = time.Now()
		s.allows(test)
		inside += time.Since(start)
	}
	b.ReportMetric(float64(inside)/float64(outside), "x-unsandboxed")
	b.ReportMetric(outside.Seconds()/float64(b.N), "s-unsandboxed")
}
