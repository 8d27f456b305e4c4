package main

import (
	"fmt"
	"slices"
	"time"
)

// A figure is what a row of the table measures.
type figure string

const (
	startTime   figure = "start to first request, ms"
	stepTime    figure = "own time per step, ms"
	memory      figure = "peak memory, MB"
	boxTime     figure = "start to input box, ms"
	requestSize figure = "first request, bytes"
)

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func medianWait(steps []step) float64 {
	waits := make([]float64, len(steps))
	for i, s := range steps {
		waits[i] = milliseconds(s.wait)
	}
	return median(waits)
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// printFigures prints a Markdown table. The first bench is rind's.
func printFigures(benches []*bench) {
	fmt.Print("| median |")
	for _, b := range benches {
		fmt.Printf(" %s |", b.name)
	}
	fmt.Print(" target |\n|---|")
	for range benches {
		fmt.Print("---|")
	}
	fmt.Println("---|")
	for _, row := range []struct {
		figure
		peer   string
		factor float64
	}{{startTime, "Codex", 14}, {stepTime, "pi", 5}, {memory, "pi", 7}, {boxTime, "Codex", 4}, {requestSize, "", 0}} {
		fmt.Printf("| %s |", row.figure)
		target := ""
		for _, b := range benches {
			value := median(b.samples[row.figure])
			fmt.Printf(" %.1f |", value)
			if ratio := value / median(benches[0].samples[row.figure]); b.name == row.peer {
				target = fmt.Sprintf("1/%.1f of %s; at most 1/%.0f: %s", ratio, row.peer, row.factor, verdict(ratio >= row.factor))
			}
		}
		fmt.Printf(" %s |\n", target)
	}
}

func printBinarySize(bytes int64) {
	const limit = 45e6
	fmt.Printf("\nrind's binary is %.1f MB; at most %.0f MB: %s\n", float64(bytes)/1e6, limit/1e6, verdict(bytes <= limit))
}

// printGrowth compares the end of a long conversation with its first tenth. A
// request holds the whole transcript, so its size stands for that too.
func printGrowth(steps []step) {
	const window = 21
	early, late := len(steps)/10, len(steps)-1
	size := float64(steps[late].bytes) / float64(steps[early].bytes)
	fmt.Printf("\n| rind | step %d | step %d | growth | target |\n|---|---|---|---|---|\n", early, late)
	fmt.Printf("| request, bytes | %d | %d | %.1f× | |\n", steps[early].bytes, steps[late].bytes, size)
	row := func(f figure, first, last float64) {
		fmt.Printf("| %s | %.1f | %.1f | %.1f× | no more than the request: %s |\n", f, first, last, last/first, verdict(last/first <= size))
	}
	row(stepTime, medianWait(steps[early-window:early]), medianWait(steps[late-window:late]))
	row(memory, steps[early].peak, steps[late].peak)
}
