package mcpclient

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/envvar"
	"github.com/rind/rind/internal/base/humanjson"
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
	// fault says why the file's entry could not be read.
	fault error
	// variables are the values that expand filled in, by name.
	variables map[string]string
}

// A File holds servers under "mcpServers", perhaps beside other settings.
type File struct {
	Path string
	perm fs.FileMode
	// lockDir is the folder whose lock guards the file.
	lockDir string
}

type contents[T any] struct {
	Servers map[string]T `json:"mcpServers"`
}

// ProjectFile returns a project's .mcp.json.
func ProjectFile(p *project.Project) File {
	return File{Path: filepath.Join(p.Root, ".mcp.json"), perm: 0o644, lockDir: p.StateDir()}
}

// UserFile returns the user's config.json.
func UserFile(p *project.Project) File {
	return File{Path: p.ConfigPath(), perm: 0o600, lockDir: p.Home}
}

// Configured returns the user's servers and, if the folder is trusted, the
// project's, which win. Beside an error about one file are the other's servers.
func Configured(p *project.Project) (Servers, error) {
	servers, err := UserFile(p).Read()
	if !p.Trusted {
		return servers, err
	}
	own, ownErr := ProjectFile(p).Read()
	maps.Copy(servers, own)
	return servers, errors.Join(err, ownErr)
}

// Read returns the servers of the file, which may be missing. The map is never nil.
func (f File) Read() (Servers, error) {
	stored, err := readJSONC[struct {
		contents[json.RawMessage]
		Misplaced json.RawMessage `json:"servers"`
	}](f.Path)
	servers := Servers{}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return servers, nil
	case err != nil:
		return servers, err
	case stored.Servers == nil && stored.Misplaced != nil:
		return servers, fmt.Errorf(`%s: rename "servers" to "mcpServers"`, f.Path)
	}
	for name, entry := range stored.Servers {
		server := decodeServer(entry)
		server.Source = f.Path
		servers[name] = server
	}
	return servers, nil
}

// Add stores a new server.
func (f File) Add(name string, server Server) error {
	if _, err := f.Read(); err != nil {
		return err
	}
	entry, err := humanjson.Line(server)
	if err != nil {
		return err
	}
	return edit(f, func(c *contents[json.RawMessage]) error {
		if _, taken := c.Servers[name]; taken {
			return fmt.Errorf("%s already has a server named %s; remove it first with `rind mcp rm %[2]s`", f.Path, name)
		}
		if c.Servers == nil {
			c.Servers = map[string]json.RawMessage{}
		}
		c.Servers[name] = entry
		return nil
	})
}

// Remove deletes a server, and reports whether the file had it.
func (f File) Remove(name string) (found bool, err error) {
	// Raw entries, so that a broken one can go, with the fields that rind doesn't know.
	stored, err := readJSONC[contents[json.RawMessage]](f.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && stored.Servers[name] == nil {
		return false, nil
	}
	return true, edit(f, func(c *contents[json.RawMessage]) error {
		delete(c.Servers, name)
		return nil
	})
}

func edit[T any](f File, change func(*T) error) error {
	_, strictErr := disk.ReadJSON[T](f.Path)
	if _, err := readJSONC[T](f.Path); err == nil && strictErr != nil {
		return fmt.Errorf("%s has comments or trailing commas, which rind would lose; change it by hand", f.Path)
	}
	return disk.Lock(f.lockDir, func() error { return disk.EditJSON(f.Path, f.perm, change) })
}

// CheckName says why a new server can't have a name.
func CheckName(name string) error {
	if name == "" || portable(name) != name {
		return fmt.Errorf("%q can't name a server; use letters, digits, - and _", name)
	}
	return nil
}

// WrittenSecret names a variable or header that seems to hold a secret itself,
// not a ${VARIABLE} that stands for one.
func (s Server) WrittenSecret() string {
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if namesSecret(name) && !strings.Contains(values[name], "${") {
				return name
			}
		}
	}
	return ""
}

func namesSecret(name string) bool {
	return regexp.MustCompile(`(?i)auth|key|token|secret|password`).MatchString(name)
}

// Check says why the server can't be used.
func (s Server) Check() error {
	switch {
	case s.fault != nil:
		return s.fault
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
	s.variables = map[string]string{}
	fill := func(text string) string {
		filled, used, missing := envvar.Expand(text)
		maps.Copy(s.variables, used)
		if missing != "" {
			err = fmt.Errorf("it needs the variable %s; set it and start rind again", missing)
		}
		return filled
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

// readJSONC reads a file that may have comments and trailing commas.
func readJSONC[T any](path string) (T, error) { return disk.ReadDialect[T](path, jsonc.ToJSON) }
