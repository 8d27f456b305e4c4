package artifact_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/studiotest"
)

func writeRecord(t testing.TB, s artifact.Store, folder, asked string) {
	record := fmt.Sprintf(`{"asked":%q,"prompt":%q,"outputs":[{"path":"image.png"}]}`, asked, strings.Repeat("Ink and wash. ", 120))
	studiotest.Write(t, s.Dir, "artifacts/"+folder+"/provenance.json", record)
}

// age gives every file one time long past, which an index trusts.
func age(t testing.TB, s artifact.Store) {
	past := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	err := filepath.WalkDir(s.Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, past, past) })
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnIndexReadsOnlyWhatChanged(t *testing.T) {
	s := open(t)
	var index artifact.Index
	want := func(asked string) {
		t.Helper()
		var got []string
		for _, summary := range index.Summaries(s) {
			got = append(got, summary.Asked)
		}
		if strings.Join(got, " ") != asked {
			t.Fatalf("the index has %v, want %s", got, asked)
		}
	}
	writeRecord(t, s, "cat/20260101-100000", "cat")
	writeRecord(t, s, "dog/20260102-100000", "dog")
	age(t, s)
	want("dog cat")
	writeRecord(t, s, "dog/20260102-100000", "unseen")
	age(t, s)
	want("dog cat")

	writeRecord(t, s, "dog/20260102-100000", "edited")
	want("edited cat")
	writeRecord(t, s, "cat/20260103-100000", "kitten")
	want("kitten edited")
	if err := os.RemoveAll(filepath.Join(s.Dir, "artifacts", "dog")); err != nil {
		t.Fatal(err)
	}
	want("kitten")
}

// BenchmarkIndex reports index/read: the time to list 3,000 artifacts again, over the time to read them all.
func BenchmarkIndex(b *testing.B) {
	s := artifact.Open(studiotest.Empty(b))
	for i := range 3000 {
		writeRecord(b, s, fmt.Sprintf("scene-%d/20260101-100000", i), "A scene")
	}
	age(b, s)
	var index artifact.Index
	index.Summaries(s)
	var reading, listing time.Duration
	for b.Loop() {
		start := time.Now()
		read := s.Covers()
		reading += time.Since(start)
		start = time.Now()
		listed := index.Summaries(s)
		listing += time.Since(start)
		if len(listed) != len(read) {
			b.Fatalf("listed %d of %d", len(listed), len(read))
		}
	}
	b.ReportMetric(float64(listing)/float64(reading), "index/read")
	b.ReportMetric(float64(listing.Milliseconds())/float64(b.N), "ms/list")
}
