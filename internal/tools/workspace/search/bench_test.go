//go:build unix

package search_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkAgainstRipgrep searches Go's source with each in turn, and reports
// the median ratio of their times, which must stay under 1.5. Ripgrep only
// counts, which is its quickest way to read everything; the tool counts and
// shows. The counts must agree within the few files that the two class
// differently, as protected or binary.
func BenchmarkAgainstRipgrep(b *testing.B) {
	p := treetest.GoSource(b)
	tool := search.Tools(p)[searchFiles]
	for _, test := range []struct{ name, pattern string }{
		{"literal", "ErrShortWrite"},
		{"common-literal", "return"},
		{"any-case", "(?i)deadline exceeded"},
		{"any-case-common", "(?i)test"},
		{"regex", "func.*Context"},
		{"regex-common", `func \w+\(`},
		{"word", `\bMutex\b`},
		{"alternatives", "TODO|FIXME|XXX|HACK"},
		{"any-case-alternatives", "(?i)timeout|deadline|cancel"},
		{"no-literal", `[A-Z]{5}[0-9]{3}`},
		{"no-literal-common", `\w{12}\s\w{12}`},
		{"no-literal-short", `[a-z][A-Z]\s`},
	} {
		b.Run(test.name, func(b *testing.B) {
			var wall, processor []float64
			for b.Loop() {
				rg := exec.Command("rg", "--no-config", "--hidden", "--count", "--no-filename", "-e", test.pattern, ".")
				rg.Dir = p.Root()
				began := time.Now()
				out, err := rg.Output()
				if err != nil {
					b.Fatalf("rg: %v", err)
				}
				theirs, began, used := time.Since(began), time.Now(), processorTime()
				result, err := tool.Call(b.Context(), treetest.Args("pattern", test.pattern))
				wall = append(wall, float64(time.Since(began))/float64(theirs))
				processor = append(processor, float64(processorTime()-used)/float64(rg.ProcessState.UserTime()+rg.ProcessState.SystemTime()))

				var got, want int
				for count := range strings.FieldsSeq(string(out)) {
					n, _ := strconv.Atoi(count)
					want += n
				}
				if _, _ = fmt.Sscan(result.Summary, &got); err != nil || max(got-want, want-got) > want/500 {
					b.Fatalf("found %d lines, and rg %d (error: %v)", got, want, err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(treetest.Median(wall), "time/rg")
			b.ReportMetric(treetest.Median(processor), "cpu/rg")
		})
	}
}

// BenchmarkTenTimesTheFiles reports how time and allocation grow from 10,000
// files to 100,000. Ten is in step with the job.
func BenchmarkTenTimesTheFiles(b *testing.B) {
	small, large := treetest.Large(b, 10_000), treetest.Large(b, 100_000)
	for tool, args := range [][]string{listFiles: {}, searchFiles: {"pattern", "func.*Widget"}} {
		b.Run(search.Tools(small.Policy)[tool].Name, func(b *testing.B) {
			treetest.Growth(b, small, large, func(tree *treetest.Tree) {
				treetest.Holds(b, call(b, tree.Policy, tool, args...), "area0/")
			})
		})
	}
}
