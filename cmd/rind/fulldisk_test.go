//go:build fulldisk && unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rind/rind"
)

// TestAFullDisk runs a shift with less and less room. RIND_TEST_SMALL_DISK names
// a file system of a few megabytes, which the test fills; .ci/fulldisk makes one.
func TestAFullDisk(t *testing.T) {
	small := os.Getenv("RIND_TEST_SMALL_DISK")
	var stat syscall.Statfs_t
	if err := syscall.Statfs(small, &stat); err != nil || stat.Blocks*uint64(stat.Bsize) > 64<<20 {
		t.Fatalf("RIND_TEST_SMALL_DISK=%q is not a file system of at most 64 MB (%v)", small, err)
	}
	failures := 0
	for room := 0; ; room += 8 << 10 {
		b := newWorkshop(t)
		moved := filepath.Join(small, "work")
		if err := os.CopyFS(moved, os.DirFS(b.dir)); err != nil {
			t.Fatal(err)
		}
		b.dir = moved
		ballast := filepath.Join(small, "ballast")
		if err := syscall.Statfs(small, &stat); err != nil {
			t.Fatal(err)
		}
		b.write(ballast, strings.Repeat("b", int(stat.Bavail)*int(stat.Bsize)-room))

		s := shift(room >> 13)
		stdout, stderr, status := b.try(s.args()...)
		events := b.events(stdout)
		var reported []rind.ToolResult
		clean := status == 0
		for _, result := range dataOf[rind.ToolResult](events) {
			if clean = clean && !result.IsError; !result.IsError {
				reported = append(reported, result)
			}
		}
		if said := strings.ToLower(stdout + stderr); !clean && !strings.Contains(said, "no space left on device") || status > 1 {
			t.Errorf("with %d bytes free: exit %d, and the cause isn't named: %s", room, status, stderr)
		}
		if err := os.Remove(ballast); err != nil {
			t.Fatal(err)
		}
		b.checkFilesParse()
		b.checkShift(s, reported)
		if dataOf[rind.RunFinished](events)[0].Session != "" {
			b.resumeEverywhere("last")
		}
		if err := os.RemoveAll(moved); err != nil || t.Failed() {
			t.Fatalf("with %d bytes free: %v\n%s", room, err, stderr)
		}
		if clean {
			break
		}
		failures++
	}
	if t.Logf("the disk filled at %d different points", failures); failures < 10 {
		t.Error("too few of the runs met a full disk")
	}
}
