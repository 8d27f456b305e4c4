package search_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/studiotest"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

// crowd makes a library of count characters, a quarter of whom findCrowd finds.
func crowd(b *testing.B, count int) shelf.Home {
	root, dir := studiotest.Empty(b)
	folder := filepath.Join(dir, "characters")
	for i := range count {
		name := fmt.Sprint("extra-", i)
		studiotest.Write(b, folder, name+"/character.json", fmt.Sprintf("{\n  \"kind\": \"character\",\n  \"slug\": %q,\n  \"name\": \"Extra %d\",\n"+
			"  \"created_at\": \"2026-03-01T08:00:00.123456789Z\",\n  \"updated_at\": \"2026-03-01T08:00:00.123456789Z\"\n}\n", name, i))
		studiotest.Write(b, folder, name+"/.search", fmt.Sprintf("description: A fishmonger in a %s coat, who keeps stall %d.\ntags: market, row-%d\n",
			[]string{"grey", "long blue", "crème", "红色"}[i%4], i, i%50))
	}
	return shelf.Home{Root: root, Dir: dir}
}

func findCrowd(b *testing.B, home shelf.Home, count int) time.Duration {
	start := time.Now()
	if found, _ := slugs(b, home, `fishmonger "creme coat" -grey tag:market`); len(found) != count/4 {
		b.Fatalf("found %d of %d", len(found), count)
	}
	return time.Since(start)
}

// BenchmarkSearch reports search/read: the time to search 10,000 items over
// the time to read their files one after another. The target is 2 or less.
func BenchmarkSearch(b *testing.B) {
	home := crowd(b, 10_000)
	folder := filepath.Join(home.Dir, "characters")
	var reading, searching time.Duration
	for b.Loop() {
		start := time.Now()
		entries, err := os.ReadDir(folder)
		for _, entry := range entries {
			for _, name := range []string{"character.json", ".search"} {
				if _, readErr := os.ReadFile(filepath.Join(folder, entry.Name(), name)); readErr != nil {
					err = readErr
				}
			}
		}
		if err != nil {
			b.Fatal(err)
		}
		reading += time.Since(start)
		searching += findCrowd(b, home, 10_000)
	}
	b.ReportMetric(float64(searching)/float64(reading), "search/read")
}

func BenchmarkTenTimesTheItems(b *testing.B) {
	homes := map[int]shelf.Home{1_000: crowd(b, 1_000), 10_000: crowd(b, 10_000)}
	treetest.Growth(b, 1_000, 10_000, func(count int) { findCrowd(b, homes[count], count) })
}
