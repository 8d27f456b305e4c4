package output_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/front/render/output"
)

func TestTellingFindsTheFailureAmongNoise(t *testing.T) {
	noise := strings.Repeat("ok  \tshop/errors\t0.1s\n", 30)
	for _, failure := range []string{
		"--- FAIL: TestPrice (0.00s)\n    price_test.go:12: got 3, want 4",
		">       assert price(2) == 4\nE       assert 3 == 4",
		"error[E0308]: mismatched types\n --> src/main.rs:4:5",
		"./price.go:7:2: declared and not used: tax",
	} {
		got := strings.Join(output.Telling(output.Lines(noise+failure+"\n"+noise+"the summary\n"), 8), "\n")
		if want := "… 30 lines\n" + failure + "\n… 30 lines\nthe summary"; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestTellingFallsBackOnTheEnd(t *testing.T) {
	if got := strings.Join(output.Telling([]string{"a", "b", "c", "d"}, 2), "|"); got != "… 2 lines|c|d" {
		t.Error(got)
	}
}

func TestTellingNamesTheFailedTestAfterManyAssertions(t *testing.T) {
	text := strings.Repeat("E       assert 3 == 4\n", 20) + "FAILED test_shop.py::test_price\n1 failed in 0.1s\n"
	got := strings.Join(output.Telling(output.Lines(text), 6), "\n")
	if !strings.HasSuffix(got, "… 16 lines\nFAILED test_shop.py::test_price\n1 failed in 0.1s") {
		t.Error(got)
	}
}
