package promises_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/apptest"
	"github.com/rind/rind/internal/tools/mcpclient"
	"github.com/rind/rind/internal/tools/mcpclient/mcptest"
	"github.com/rind/rind/internal/tools/ondemand"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

const requires = " requires:"

// Rules, hooks, workers' files, skills and MCP clients all name tools and their arguments.
func TestTools(t *testing.T) {
	var now []string
	for _, tool := range builtinTools(t) {
		var schema jsonschema.Schema
		if err := json.Unmarshal(tool.Schema, &schema); err != nil {
			t.Fatal(err)
		}
		now = append(now, arguments(&schema, tool.Name)...)
	}
	keepIf(t, "tools.txt", now, func(promise string) bool {
		return slices.ContainsFunc(now, func(line string) bool { return line == promise || requiresLess(line, promise) })
	})
}

// builtinTools returns what the model is offered when every built-in tool is due.
func builtinTools(t *testing.T) []llm.Tool {
	crowded := mcptest.New(50) // more than are offered directly, which brings the tool that loads them
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return crowded }, nil))
	t.Cleanup(remote.Close)
	a := apptest.Open(t).Reopen(app.Options{ShowUI: true, Servers: mcpclient.Servers{"crowded": {URL: remote.URL}}})
	a.Fake.Add(llmtest.Use(ondemand.LoaderName, "{}"))
	a.Send(rind.UserText{Content: "Load them all"}.Event())
	if err := a.Fake.Err(); err != nil {
		t.Fatal(err)
	}
	requests := a.Fake.Requests()
	return slices.DeleteFunc(requests[len(requests)-1].Tools, func(tool llm.Tool) bool { return strings.HasPrefix(tool.Name, "mcp__") })
}

// arguments lists the path and type of every value in a schema, and what each object requires.
func arguments(schema *jsonschema.Schema, path string) []string {
	lines := []string{strings.TrimSpace(path + " " + schema.Type + strings.Join(schema.Types, "|"))}
	if schema.Type == "object" {
		required := slices.Sorted(slices.Values(schema.Required))
		lines = append(lines, strings.TrimSpace(path+requires+" "+strings.Join(required, " ")))
	}
	if schema.Items != nil {
		lines = append(lines, arguments(schema.Items, path+"[]")...)
	}
	for name, property := range schema.Properties {
		lines = append(lines, arguments(property, path+"."+name)...)
	}
	return lines
}

// requiresLess reports whether both lines say what one object requires, and line adds nothing to the promise.
func requiresLess(line, promise string) bool {
	path, names, _ := strings.Cut(line, requires)
	promised, sameObject := strings.CutPrefix(promise, path+requires)
	isNew := func(name string) bool { return !slices.Contains(strings.Fields(promised), name) }
	return sameObject && !slices.ContainsFunc(strings.Fields(names), isNew)
}

func TestAToolMayRequireLessButNotMore(t *testing.T) {
	for line, want := range map[string]bool{
		"edit requires:": true, "edit requires: path": true, "edit requires: mode path": false, "read requires: path": false, "edit object": false,
	} {
		if got := requiresLess(line, "edit requires: path text"); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
