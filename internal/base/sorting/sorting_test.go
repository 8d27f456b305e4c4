package sorting_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rind/rind/internal/base/sorting"
)

func TestStableAgreesWithSlices(t *testing.T) {
	type item struct{ key, place int }
	byKey := func(a, b item) int { return a.key - b.key }
	random := rand.New(rand.NewPCG(1, 2))
	for length := range 100 {
		var got []item
		for place := range length {
			got = append(got, item{random.IntN(8), place})
		}
		want := slices.SortedStableFunc(slices.Values(got), byKey)
		sorting.Stable(got, byKey)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
