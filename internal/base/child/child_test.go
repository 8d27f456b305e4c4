//go:build unix

package child_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/rind/rind/internal/base/child"
)

func TestCancellingEndsWhatTheProgramStarted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	output, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd := child.Shell(ctx, "(echo started; sleep 120; echo survived) & wait")
	cmd.Stdout = pipe
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	pipe.Close()
	lines := bufio.NewReader(output)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	cancel()
	if cmd.Wait() == nil {
		t.Error("the cancelled program succeeded")
	}
	if rest, _ := io.ReadAll(lines); len(rest) > 0 {
		t.Errorf("its child went on to say %q", rest)
	}
}

func TestTailKeepsTheEnd(t *testing.T) {
	tail := child.NewTail(5)
	for i := range 1000 {
		fmt.Fprint(tail, i)
	}
	if got := tail.String(); got != "98999" {
		t.Errorf("got %q", got)
	}
}
