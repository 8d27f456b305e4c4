package promises_test

import (
	"log/slog"
	"reflect"
	"regexp"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/apptest"
	"github.com/rind/rind/internal/front/webapp"
	"github.com/rind/rind/server"
)

func TestRoutes(t *testing.T) {
	a := apptest.Open(t)
	site := webapp.New(webapp.Config{Project: a.Project, Agent: a.App, Token: "token", Host: "127.0.0.1", Log: slog.Default()})
	muxes := map[string]reflect.Value{
		"server": reflect.ValueOf(server.New(rind.New())).Elem().FieldByName("mux"),
		"webapp": reflect.ValueOf(site).Elem().FieldByName("api"),
	}
	// A wildcard's name is no part of a request.
	wildcard := regexp.MustCompile(`\{\w+`)
	var now []string
	for owner, mux := range muxes {
		for _, pattern := range patterns(mux.Elem().FieldByName("tree")) {
			now = append(now, owner+" "+wildcard.ReplaceAllString(pattern, "{"))
		}
	}
	keep(t, "routes.txt", now)
}

// patterns lists what is registered under a part of an http.ServeMux, which has no
// method for that. If a release of Go renames these fields, the test fails.
func patterns(v reflect.Value) (found []string) {
	switch v.Kind() {
	case reflect.Pointer:
		return patterns(v.Elem())
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			found = append(found, patterns(element)...)
		}
	case reflect.Struct:
		if v.Type().String() == "http.pattern" {
			return []string{v.FieldByName("str").String()}
		}
		for _, field := range v.Fields() {
			found = append(found, patterns(field)...)
		}
	}
	return found
}
