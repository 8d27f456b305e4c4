//go:build unix

package mcpclient_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rind/rind/internal/tools/mcpclient"
)

func TestAServerThatExitsAtStartSaysHow(t *testing.T) {
	t.Setenv("TRACKER", "from-a-variable")
	for script, want := range map[string]string{
		`exit 0`:            "it exited with status 0 and printed no error",
		`read l; exit 0`:    "it exited with status 0 and printed no error",
		`kill -KILL $$`:     "it was ended by signal: killed and printed no error",
		`echo usage: x >&2`: "it exited with status 0: usage: x",
		`printf 'a\nb\n\n\033[31mc\nd\n' >&2; exit 4`:              "it exited with status 4: b | c | d",
		`printf 'TypeError: x\n at a\n at b\n at c\n' >&2; exit 1`: "it exited with status 1: TypeError: x",
		`echo bad ${TRACKER} $API_KEY hunter2 >&2; exit 1`:         "it exited with status 1: bad ${TRACKER} ${API_KEY} ***",
	} {
		server := mcpclient.Server{Command: "sh", Args: []string{"-c", script}, Env: map[string]string{"API_KEY": "written-in-the-file"}, Source: "file"}
		redact := strings.NewReplacer("hunter2", "***").Replace
		m := mcpclient.Start(mcpclient.Servers{"s": server}, mcpclient.Options{Redact: redact})
		if got := fmt.Sprint(m.States(t.Context())[0].Err); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
		m.Close()
	}
}
