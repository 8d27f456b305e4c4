package provider

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"strings"
)

// route settles the address, the API and the key's header where they depend on
// the host or the model, as they do in the clouds. It keeps an API that the user set.
func (s *service) route() error {
	address, err := url.Parse(s.config.BaseURL)
	if err != nil {
		return err
	}
	address.Path = strings.TrimRight(address.Path, "/")
	var api string
	switch name := strings.ToLower(address.Hostname()); {
	case s.Provider == "azure", under(name, "openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"):
		api = s.routeAzure(address)
	case s.Provider == "bedrock":
		api = s.routeBedrock(address)
	case s.Provider == "vertex":
		api, err = s.routeVertex(address)
	case under(name, "api.openai.com"):
		s.API = cmp.Or(s.API, "responses")
		return nil
	case s.Provider == "openai":
		s.API = cmp.Or(s.API, "chat") // look-alike servers seldom speak Responses
		return nil
	default:
		return nil
	}
	s.API = cmp.Or(s.API, api)
	s.config.BaseURL = address.String()
	return err
}

// under reports whether a host is one of the domains, or inside one.
func under(host string, domains ...string) bool {
	for _, domain := range domains {
		if strings.HasSuffix("."+host, "."+domain) {
			return true
		}
	}
	return false
}

// setHeader yields to the user's own header. With no values, the header isn't sent.
func (s *service) setHeader(name string, values ...string) {
	header := *s.config.Header
	if _, set := header[name]; !set {
		header[name] = values
	}
}

// routeAzure turns any address that the portal shows into the resource's route that needs no api-version.
// Some gateways have only the older route by deployment, which is kept if the user has set the API to chat.
func (s *service) routeAzure(address *url.URL) (api string) {
	query := address.Query()
	root, _, byDeployment := strings.Cut(address.Path, "/openai/deployments/")
	if byDeployment && s.API == "chat" && query.Has("api-version") && s.config.Model != "" {
		address.Path = root + "/openai/deployments/" + s.config.Model
		if s.Key != "" && !s.hasEntraToken() {
			s.setHeader("Api-Key", s.Key)
			s.setHeader("Authorization")
		}
		return "chat"
	}
	query.Del("api-version")
	address.RawQuery = query.Encode()
	claude := strings.HasPrefix(s.config.Model, "claude") || strings.Contains(address.Path+"/", "/anthropic/")
	root = address.Path + "/"
	for _, route := range []string{"/api/projects/", "/openai/", "/anthropic/", "/models/"} {
		root, _, _ = strings.Cut(root, route)
	}
	root = strings.TrimRight(root, "/")
	if s.API != "anthropic" && (s.API != "" || !claude) {
		address.Path = root + "/openai/v1"
		return "responses"
	}
	address.Path = root + "/anthropic"
	address.Host = strings.Replace(address.Host, ".openai.azure.com", ".services.ai.azure.com", 1)
	if s.hasEntraToken() {
		s.setHeader("X-Api-Key")
	} else {
		s.setHeader("Authorization")
	}
	return "anthropic"
}

// hasEntraToken tells a token from a key by the start of a JWT.
func (s *service) hasEntraToken() bool { return strings.HasPrefix(s.Key, "eyJ") }

// routeBedrock picks the API by the model's maker. An address with a path is used as it is.
func (s *service) routeBedrock(address *url.URL) (api string) {
	region := cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	if s.BaseURL == "" && region != "" {
		address.Host = "bedrock-mantle." + region + ".api.aws"
	}
	s.setHeader("X-Api-Key")
	api, path := "chat", "/v1"
	switch model := s.config.Model; {
	case strings.Contains(model, "anthropic."):
		api, path = "anthropic", "/anthropic"
	case strings.Contains(model, "openai.") && !strings.Contains(model, "gpt-oss"):
		api, path = "responses", "/openai/v1"
	case strings.HasPrefix(address.Host, "bedrock-runtime."):
		path = "/openai/v1"
	}
	address.Path = cmp.Or(address.Path, path)
	return api
}

// routeVertex ends the address in the model's publisher, which is how the adapters know Vertex.
func (s *service) routeVertex(address *url.URL) (api string, err error) {
	token := strings.HasPrefix(s.Key, "ya29.") // an OAuth token, as gcloud prints it
	claude := strings.HasPrefix(s.config.Model, "claude")
	if claude && !token {
		return "", errors.New("on Vertex, Claude takes no API key; set VERTEX_API_KEY to the output of `gcloud auth print-access-token`")
	}
	root, _, _ := strings.Cut(address.Path, "/publishers/")
	version, api, publisher := "/v1beta1", "gemini", "google"
	if claude {
		version, api, publisher = "/v1", "anthropic", "anthropic"
	}
	root = cmp.Or(root, version)
	if token && !strings.Contains(root, "/projects/") {
		project, location := os.Getenv("GOOGLE_CLOUD_PROJECT"), cmp.Or(os.Getenv("GOOGLE_CLOUD_LOCATION"), "global")
		if project == "" {
			return "", errors.New("a token for Vertex needs a project; set GOOGLE_CLOUD_PROJECT")
		}
		root += "/projects/" + project + "/locations/" + location
		if s.BaseURL == "" {
			address.Host = vertexHost(location)
		}
	}
	if token {
		s.setHeader("Authorization", "Bearer "+s.Key)
		s.setHeader("X-Goog-Api-Key")
		s.setHeader("X-Api-Key")
	}
	address.Path = root + "/publishers/" + publisher
	return api, nil
}

func vertexHost(location string) string {
	switch location {
	case "global":
		return "aiplatform.googleapis.com"
	case "us", "eu":
		return "aiplatform." + location + ".rep.googleapis.com"
	}
	return location + "-aiplatform.googleapis.com"
}
