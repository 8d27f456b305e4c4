package files

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzDocument(f *testing.F) {
	f.Add([]byte("\uFEFFa\r\nb\n\r\r\n"), "a\nb", "c\n")
	f.Add([]byte("\xff\xfea\x00\r\x00\n\x00"), "x", "")
	f.Add([]byte("say(“hi”) \xa9\n"), `say("hi")`, "")
	f.Fuzz(func(t *testing.T, data []byte, old, text string) {
		d, err := parse(data)
		if err != nil || old == "" || !utf8.ValidString(old) {
			return
		}
		if same := d.encode(d.replace([]int{0}, len(d.view), d.view)); !bytes.Equal(same, data) {
			t.Fatalf("%q came back as %q", data, same)
		}
		offsets := occurrences(d.view, old)
		if len(offsets) == 0 {
			if hint := nearest(strings.ToValidUTF8(d.view, "?"), old); !utf8.ValidString(hint) || len(hint) > 2*maxNearestBytes {
				t.Fatalf("the hint is %q", hint)
			}
			return
		}
		bare := func(text string) string { return strings.ReplaceAll(text, "\r", "") }
		if got := d.replace(offsets, len(old), text); bare(got) != bare(strings.ReplaceAll(d.view, old, text)) {
			t.Fatalf("got %q", got)
		}
	})
}
