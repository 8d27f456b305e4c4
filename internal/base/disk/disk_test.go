package disk_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rind/rind/internal/base/disk"
)

type settings struct {
	Count int       `json:"count"`
	At    time.Time `json:"at,omitzero"`
	Inner struct {
		Name string `json:"name,omitempty"`
	} `json:"inner"`
}

func file(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func content(path string) string {
	data, _ := os.ReadFile(path) // a missing file compares as empty
	return string(data)
}

func TestAnUpdateKeepsUnknownFieldsAndTheirOrder(t *testing.T) {
	path := file(t, "\ufeff{\"z\": 1e400,\r\n\"inner\": {\"name\": \"a\", \"theirs\": [1]}, \"count\": 1, \"a\": \"<夜>\"}")
	if err := disk.UpdateJSON(path, 0o644, func(s *settings) error { s.Count, s.Inner.Name = 2, ""; return nil }); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(strings.Fields(content(path)), ""), `{"z":1e400,"inner":{"theirs":[1]},"count":2,"a":"<夜>"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABrokenFileIsNamedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"count\": 1,\n}":       "line 3",
		"{\n\"count\": \"one\"\n}":  `line 2: "count" must be a whole number`,
		"{\n\"at\": \"1 March\"\n}": `line 2: "1 March" must be a time`,
		"{\"a\": \"caf\xe9\"}":      "not UTF-8",
	} {
		path := file(t, text)
		err := disk.UpdateJSON(path, 0o644, func(s *settings) error { s.Count++; return nil })
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) || content(path) != text {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	path := file(t, "")
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if err := disk.UpdateJSON(path, 0o644, func(s *settings) error { s.Count++; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if s, err := disk.ReadJSON[settings](path); err != nil || s.Count != 20 {
		t.Errorf("got %d, %v", s.Count, err)
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	path := file(t, "first")
	if err := disk.Create(path, []byte("second"), 0o644); !errors.Is(err, fs.ErrExist) || content(path) != "first" {
		t.Errorf("got %v and %q", err, content(path))
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestARecordAfterATornLineIsWhole(t *testing.T) {
	path := file(t, "\"a\u2028b\"\n\"to")
	log, err := disk.OpenLog(path, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(log.Append("c"), log.Close(), disk.AppendLine(path, "d")); err != nil {
		t.Fatal(err)
	}
	records, broken, err := disk.ReadLines[string](path)
	if err != nil || !slices.Equal(records, []string{"a\u2028b", "c", "d"}) || !slices.Equal(broken, []int{2}) {
		t.Errorf("got %q, %v, %v", records, broken, err)
	}
}
