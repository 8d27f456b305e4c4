package artifact

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

// A Check is the state of one file that a record names.
type Check struct {
	// Role is "output", "input", or that of a [Source].
	Role string `json:"role"`
	Path string `json:"path"`
	OK   bool   `json:"ok"`
	// Detail says what is wrong or, if OK is set, that an input's source has
	// moved on since, which does the artifact no harm.
	Detail string `json:"detail,omitempty"`
}

func (a Artifact) record() (*Provenance, error) {
	switch {
	case a.Problem != "":
		return nil, errors.New(a.Problem)
	case a.Provenance == nil:
		return nil, fmt.Errorf("%s has no %s, as with all that OpenMelon saved, so nothing records how it was made", a.Ref(), recordName)
	}
	return a.Provenance, nil
}

// Verify compares an artifact's outputs, kept inputs and sources with its record.
func (s Store) Verify(a Artifact) ([]Check, error) {
	record, err := a.record()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, out := range record.Outputs {
		path := filepath.Join(filepath.Dir(s.File(a)), out.Path)
		fault := s.compare(path, out.SHA256)
		isPrompt := out.Path == promptName
		promptSound := out.SHA256 == Hash([]byte(record.Prompt))
		if fault != "" && isPrompt && promptSound && s.says(path, record.Prompt) {
			fault = "" // no hash could show this of a prompt whose line endings were mixed
		}
		if fault == "" && isPrompt && !promptSound {
			fault = "differs from the prompt in " + recordName
		}
		checks = append(checks, Check{Role: "output", Path: s.Short(path), OK: fault == "", Detail: fault})
	}
	for _, in := range record.Inputs {
		check := Check{Role: "input", Path: in.Path, OK: true}
		if _, err := s.Pool().load(in); err != nil {
			check.OK = false
			check.Detail = err.Error()
		} else if !in.Outside && s.compare(s.Abs(in.Path), in.SHA256) != "" {
			check.Detail = "changed or removed since; the kept copy is sound"
		}
		checks = append(checks, check)
	}
	for _, source := range record.Sources {
		checks = append(checks, s.checkSource(source))
	}
	return checks, nil
}

// checkSource fails for a damaged take or line. The user's own files may move on.
func (s Store) checkSource(source Source) Check {
	check := Check{Role: source.Role, Path: source.Path, OK: true}
	fault := s.compare(s.Abs(source.Path), source.SHA256)
	switch {
	case fault != "" && source.Artifact != "":
		check.OK = false
		check.Detail = fault
	case fault != "":
		check.Detail = "changed or removed since"
	}
	return check
}

// compare returns how a file differs from a hash, or "".
func (s Store) compare(path, want string) string {
	file, err := s.open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "missing"
	}
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	got, err := hashAll(file)
	if err != nil {
		return err.Error()
	}
	if got != want && !s.sameText(path, want) {
		return fmt.Sprintf("changed: its SHA-256 is %.12s…, not %.12s…", got, want)
	}
	return ""
}

// sameText lets a text's line endings differ, since git rewrites them under core.autocrlf.
func (s Store) sameText(path, want string) bool {
	if !slices.Contains([]string{".md", ".txt", ".srt", ".vtt", ".json"}, filepath.Ext(path)) {
		return false
	}
	data, err := s.content(path)
	if err != nil {
		return false
	}
	unix := unixLines(string(data))
	return Hash([]byte(unix)) == want || Hash([]byte(strings.ReplaceAll(unix, "\n", "\r\n"))) == want
}

// says reports whether a file holds a text, line endings aside.
func (s Store) says(path, text string) bool {
	data, err := s.content(path)
	return err == nil && unixLines(string(data)) == unixLines(text)
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Request returns the request that made an image, from its record and kept inputs.
func (s Store) Request(a Artifact) (llm.ImageRequest, error) {
	record, err := a.record()
	switch {
	case err != nil:
		return llm.ImageRequest{}, err
	case a.Kind == Text:
		return llm.ImageRequest{}, fmt.Errorf("%s is a text, which came from a whole conversation; go on with it by `rind resume %s`",
			a.Ref(), record.Session)
	case a.Kind == Sound:
		return llm.ImageRequest{}, fmt.Errorf("%s is a spoken line; to have it spoken again, delete %s and export the episode with --video",
			a.Ref(), path.Dir(path.Dir(a.Path)))
	case a.Kind != Image:
		return llm.ImageRequest{}, fmt.Errorf("%s is a %s, which is made from its storyboard; export the episode with --video",
			a.Ref(), a.Kind)
	case record.Model == "":
		return llm.ImageRequest{}, fmt.Errorf("%s was saved from a file that rind didn't draw, so there is no request to send again",
			a.Ref())
	}
	references, err := s.Pool().Load(record.Inputs)
	return llm.ImageRequest{
		Prompt: record.Prompt, References: references, AspectRatio: record.Settings.AspectRatio, Size: record.Settings.Size,
		Seed: record.Settings.Seed,
	}, err
}

// Holds reports whether the file at an absolute path has the content that an artifact was saved with.
func (s Store) Holds(a Artifact, path string) bool {
	return a.Provenance != nil && s.compare(path, a.Provenance.Outputs[0].SHA256) == ""
}
