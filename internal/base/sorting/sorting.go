// Package sorting sorts without growing the binary. Package slices compiles
// a whole sort, of tens of kilobytes, for each type that it is used with.
package sorting

import "sort"

// Stable does what [slices.SortStableFunc] does.
func Stable[T any](list []T, compare func(a, b T) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}
