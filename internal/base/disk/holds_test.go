package disk

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestHoldsComparesEveryByte(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f")
	if Holds(path, nil) || Holds(dir, nil) {
		t.Error("a missing file or a folder holds something")
	}
	for _, size := range []int{0, 1, 64 << 10, 200_000} {
		data := bytes.Repeat([]byte("a"), size)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if !Holds(path, data) || Holds(path, append(slices.Clone(data), 'a')) {
			t.Errorf("%d bytes: wrong about the same content, or a longer one", size)
		}
		if size > 0 && (Holds(path, data[1:]) || Holds(path, append(slices.Clone(data[1:]), 'b'))) {
			t.Errorf("%d bytes: holds a shorter content, or another last byte", size)
		}
	}
}
