package envvar_test

import (
	"testing"

	"github.com/rind/rind/internal/base/envvar"
)

func TestExpand(t *testing.T) {
	t.Setenv("KEY", " k\n")
	t.Setenv("EMPTY", "")
	for _, c := range []struct{ text, want, key, missing string }{
		{" $KEY ", " $KEY ", "", ""},
		{" ${KEY}/${env:KEY} ", " k/k ", "k", ""},
		{"${KEY:-a}${EMPTY:-b}${RIND_UNSET:-c}${RIND_UNSET:-}${EMPTY}", "kbc", "k", ""},
		{"a${RIND_UNSET}", "a", "", "RIND_UNSET"},
	} {
		got, used, missing := envvar.Expand(c.text)
		if got != c.want || used["KEY"] != c.key || missing != c.missing {
			t.Errorf("%q: got %q, used %q, missing %q", c.text, got, used, missing)
		}
	}
}
