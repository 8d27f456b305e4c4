package llm_test

import (
	"reflect"
	"testing"

	"github.com/rind/rind/llm"
)

// Programs compare these and use them as keys, so a new field must not be a map, slice or function.
func TestValuesStayComparable(t *testing.T) {
	for _, value := range []reflect.Type{reflect.TypeFor[llm.Config](), reflect.TypeFor[llm.Price](), reflect.TypeFor[llm.Usage]()} {
		if !value.Comparable() {
			t.Errorf("%s can't be compared with ==", value)
		}
	}
}
