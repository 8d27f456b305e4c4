package mcpclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rind/rind/internal/disk"
	"github.com/rind/rind/internal/project"
)

// Servers are MCP servers by name.
type Servers map[string]Server

// A Server is a program to start, or the address of a streamable HTTP server.
type Server struct {
	// Type may be left out: Command or URL says which it is.
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// TimeoutSeconds limits one call of a tool.
	TimeoutSeconds float64 `json:"timeout_seconds,omitempty"`
	Disabled       bool    `json:"disabled,omitempty"`
	// Source is the file that defines the server. Only such a server has
	// ${VARIABLES} in its fields filled in.
	Source string `json:"-"`
}

type file[T any] struct {
	Servers map[string]T `json:"mcpServers"`
}

// ProjectFile returns the path of a project's .mcp.json.
func ProjectFile(p *project.Project) string { return filepath.Join(p.Root, ".mcp.json") }

// Configured returns the user's servers and, if the folder is trusted, the
// project's, which win. Beside an error about one file are the other's servers.
func Configured(p *project.Project) (Servers, error) {
	servers, err := Read(p.ConfigPath())
	if !p.Trusted {
		return servers, err
	}
	own, ownErr := Read(ProjectFile(p))
	maps.Copy(servers, own)
	return servers, errors.Join(err, ownErr)
}

// Read returns the servers of one file, which may be missing. The map is never nil.
func Read(path string) (Servers, error) {
	stored, err := disk.ReadJSON[struct {
		file[Server]
		Misplaced json.RawMessage `json:"servers"`
	}](path)
	servers := Servers{}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return servers, nil
	case err != nil:
		return servers, err
	case stored.Servers == nil && stored.Misplaced != nil:
		return servers, fmt.Errorf(`%s: rename "servers" to "mcpServers"`, path)
	}
	for name, server := range stored.Servers {
		server.Source = path
		servers[name] = server
	}
	return servers, nil
}

// Add stores a new server in a file, whose lock the caller holds.
func Add(path string, perm fs.FileMode, name string, server Server) error {
	if name == "" || portable(name) != name {
		return fmt.Errorf("%q can't name a server; use letters, digits, - and _", name)
	}
	if err := server.check(); err != nil {
		return err
	}
	return disk.EditJSON(path, perm, func(f *file[Server]) error {
		if _, taken := f.Servers[name]; taken {
			return fmt.Errorf("%s already has a server named %s; remove it first with `rind mcp rm %[2]s`", path, name)
		}
		if f.Servers == nil {
			f.Servers = Servers{}
		}
		f.Servers[name] = server
		return nil
	})
}

// Remove deletes a server from a file, whose lock the caller holds.
func Remove(path string, perm fs.FileMode, name string) error {
	// Raw entries, so that fields which rind doesn't know go too.
	return disk.EditJSON(path, perm, func(f *file[json.RawMessage]) error {
		delete(f.Servers, name)
		return nil
	})
}

func (s Server) check() error {
	switch {
	case strings.EqualFold(s.Type, "sse"):
		return errors.New(`the old SSE transport is not supported; use the server's streamable HTTP address, with "type": "http"`)
	case (s.Command == "") == (s.URL == ""):
		return errors.New(`a server needs either a "command" or a "url"`)
	case s.TimeoutSeconds < 0 || s.TimeoutSeconds > maxCallSeconds:
		return fmt.Errorf(`"timeout_seconds" must be between 0 and %d`, maxCallSeconds)
	case s.URL == "" || strings.Contains(s.URL, "${"):
		return nil
	}
	if address, err := url.Parse(s.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New(`the "url" must be an address that starts with http:// or https://`)
	}
	return nil
}

// expand fills in ${NAME} and ${NAME:-default}, so that a committed file needs no secret.
func (s Server) expand() (Server, error) {
	if s.Source == "" {
		return s, nil
	}
	var err error
	variable := regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-([^}]*))?\}`)
	fill := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(use string) string {
			parts := variable.FindStringSubmatch(use)
			value, set := os.LookupEnv(parts[1])
			if !set && parts[2] == "" {
				err = fmt.Errorf("it needs the variable %s; set it and start rind again", parts[1])
			}
			return cmp.Or(value, parts[3])
		})
	}
	s.Command, s.URL = fill(s.Command), fill(s.URL)
	s.Args, s.Env, s.Headers = slices.Clone(s.Args), maps.Clone(s.Env), maps.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = fill(arg)
	}
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for name, value := range values {
			values[name] = fill(value)
		}
	}
	return s, err
}
