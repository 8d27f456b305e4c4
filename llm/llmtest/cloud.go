package llmtest

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

const (
	bearerHeader    = "Authorization"
	azureHeader     = "Api-Key"
	anthropicHeader = "X-Api-Key"
	googleHeader    = "X-Goog-Api-Key"
)

// A cloudRoute is what a cloud makes of an address. It is zero if the cloud has no such path.
type cloudRoute struct {
	// path is the same route at the model's maker.
	path string
	// keyHeaders are the headers in which the route reads a key or a token.
	keyHeaders []string
	// model is set where the path names it, and the body may not.
	model  string
	vertex bool
	// tokenOnly is set if a bearer must be an Entra token, which is a JWT, and not a key.
	tokenOnly bool
}

func routeCloud(cloud string, address *url.URL) cloudRoute {
	switch cloud {
	case "azure":
		return routeAzure(address.Path, address.Query().Get("api-version"))
	case "bedrock":
		return routeBedrock(address.Path)
	case "vertex":
		return routeVertex(address.Path)
	}
	return cloudRoute{}
}

func routeAzure(path, version string) cloudRoute {
	dated := strings.HasPrefix(version, "20")
	rest, byDeployment := strings.CutPrefix(path, "/openai/deployments/")
	_, method, _ := strings.Cut(rest, "/")
	switch {
	case path == "/anthropic/v1/messages":
		return cloudRoute{path: "/v1/messages", keyHeaders: []string{anthropicHeader, bearerHeader}}
	case strings.HasPrefix(path, "/openai/v1/") && !dated:
		return cloudRoute{path: strings.TrimPrefix(path, "/openai"), keyHeaders: []string{azureHeader, bearerHeader}}
	case byDeployment && dated && (method == "chat/completions" || strings.HasPrefix(method, "images/")):
		return cloudRoute{path: "/v1/" + method, keyHeaders: []string{azureHeader, bearerHeader}, tokenOnly: true}
	}
	return cloudRoute{}
}

func routeBedrock(path string) cloudRoute {
	route := cloudRoute{keyHeaders: []string{bearerHeader}}
	switch path {
	case "/anthropic/v1/messages":
		route.path = "/v1/messages"
	case "/openai/v1/responses", "/openai/v1/chat/completions", "/v1/chat/completions", "/v1/models":
		route.path = strings.TrimPrefix(path, "/openai")
	}
	return route
}

// routeVertex takes a token under a project, and a key without one.
func routeVertex(path string) cloudRoute {
	root, rest, _ := strings.Cut(path, "/publishers/")
	parts := strings.Split(root, "/")
	inProject := len(parts) == 6 && parts[2] == "projects" && parts[4] == "locations"
	if len(parts) != 2 && !inProject || parts[1] != "v1" && parts[1] != "v1beta1" {
		return cloudRoute{}
	}
	route := cloudRoute{keyHeaders: []string{googleHeader}, vertex: true}
	if inProject {
		route.keyHeaders = []string{bearerHeader}
	}
	publisher, call, _ := strings.Cut(rest, "/models/")
	model, method, _ := strings.Cut(call, ":")
	switch {
	case publisher == "google":
		route.path = "/v1beta/models/" + call
	case publisher == "anthropic" && inProject && method == "streamRawPredict":
		route.path, route.model = "/v1/messages", model
	}
	return route
}

// key is empty if any key came in a header that the route doesn't read, or if two came, which no vendor's SDK sends.
func (c cloudRoute) key(header http.Header) string {
	var key string
	for _, name := range []string{bearerHeader, azureHeader, anthropicHeader, googleHeader} {
		value := header.Get(name)
		if value == "" {
			continue
		}
		if key != "" || !slices.Contains(c.keyHeaders, name) {
			return ""
		}
		if name == bearerHeader && c.tokenOnly && !strings.HasPrefix(value, "Bearer eyJ") {
			return ""
		}
		key = strings.TrimPrefix(value, "Bearer ")
	}
	return key
}

// countTokens answers the request by which a key for Vertex is tried.
func (s *Server) countTokens(w http.ResponseWriter, r *Request) {
	r.API = Gemini
	if !s.authorised(r) {
		failureOf(r, llm.BadKey, "").write(w, r)
		return
	}
	writeJSON(w, http.StatusOK, `{"totalTokens":1}`)
}
