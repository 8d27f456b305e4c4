// Command peerbench measures rind's own overhead beside Codex's and pi's,
// against a model on loopback that answers at once. It needs Linux, git and tmux.
//
//	go run ./internal/dev/peerbench -codex PATH -pi PATH
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "peerbench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	rindPath := flag.String("rind", "", "rind's `binary`; the default is to build it")
	codexPath := flag.String("codex", "", "the codex `program`, from npm's @openai/codex")
	piPath := flag.String("pi", "", "the pi `program`, from npm's @mariozechner/pi-coding-agent")
	rounds := flag.Int("rounds", 7, "how many samples each median is of")
	flag.Parse()
	if *rounds < 1 {
		return errors.New("-rounds must be 1 or more")
	}
	scratch, err := os.MkdirTemp("", "peerbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *rindPath == "" {
		*rindPath = filepath.Join(scratch, "bin", "rind")
		build := exec.CommandContext(ctx, "go", "build", "-o", *rindPath, "github.com/rind/rind/cmd/rind")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build rind: %w\n%s", err, out)
		}
	}
	model := startModel()
	defer model.Close()

	var benches []*bench
	for _, a := range []agent{rindAgent(*rindPath, model.URL), codexAgent(*codexPath, model.URL), piAgent(*piPath, model.URL)} {
		if a.path == "" {
			continue
		}
		b, err := newBench(ctx, a, model, filepath.Join(scratch, a.name))
		if err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
		benches = append(benches, b)
	}
	// The agents take turns, so that they share whatever else the machine is doing.
	for range *rounds {
		for _, b := range benches {
			if err := b.sample(ctx); err != nil {
				return fmt.Errorf("%s: %w", b.name, err)
			}
		}
	}
	printFigures(benches)
	binary, err := os.Stat(*rindPath)
	if err != nil {
		return err
	}
	printBinarySize(binary.Size())
	long, err := benches[0].converse(ctx, longSteps)
	if err != nil {
		return fmt.Errorf("rind, over %d steps: %w", longSteps, err)
	}
	printGrowth(long)
	return nil
}
