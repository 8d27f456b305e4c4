package sandbox

import (
	"slices"
	"strings"
	"testing"
)

func TestProfile(t *testing.T) {
	const root = `/u/a") (allow default) ("`
	text, parameters := Profile(Layout{
		Places: []Place{{Kind: Writable, Path: root, Source: root, Guarded: true}, {Kind: Empty, Path: "/u"}},
		Hidden: []string{root + "/.env"},
		Frozen: []string{root + "/.git"},
		Names:  []string{".git"},
	})
	want := profileHead + `(deny file-read-data file-write* (subpath (param "P0")))
(allow file-read* file-read-data file-write* (subpath (param "P1")))
(deny file-write* (require-all (subpath (param "P2")) (regex #"/(\.[gG][iI][tT])(/|$)")))
(deny file-write* file-link (subpath (param "P3")))
(deny file-read-data file-write* file-link (subpath (param "P4")))
`
	if !strings.HasPrefix(text, want) || !strings.Contains(text, `(deny file-write-unlink (literal (param "P5")))`) {
		t.Errorf("profile:\n%s", text)
	}
	if strings.Contains(text, "allow default") || strings.Contains(text, "network") {
		t.Errorf("the profile holds a path, or opens the network:\n%s", text)
	}
	paths := []string{"P0=/u", "P1=" + root, "P2=" + root, "P3=" + root + "/.git", "P4=" + root + "/.env", "P5=" + root}
	if !slices.Equal(parameters[:len(paths)], paths) {
		t.Errorf("parameters: %q", parameters)
	}
}

func TestStopped(t *testing.T) {
	for output, want := range map[string]string{
		"touch: cannot touch '.git/x': Read-only file system": "read-only",
		"curl: (6) Could not resolve host: example.com":       "no network",
		"dial tcp 127.0.0.1:5432: connection refused":         "servers",
		"cat: .env: Permission denied":                        "protected files",
	} {
		if why := Stopped(output, 1); !strings.Contains(why, want) {
			t.Errorf("%s: got %q, want %q", output, why, want)
		}
		if why := Stopped(output, 0); why != "" {
			t.Errorf("%s: a command that succeeded was stopped: %s", output, why)
		}
	}
	if why := Stopped("FAIL: got 1, want 2", 1); why != "" {
		t.Errorf("a failed test was stopped: %s", why)
	}
}
