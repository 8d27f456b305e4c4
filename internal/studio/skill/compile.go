package skill

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/frontmatter"
	"github.com/rind/rind/internal/project"
)

// ErrUnknown is wrapped by the error for a name that no skill has.
var ErrUnknown = errors.New("there is no skill")

var errNeedsVariable = errors.New("give it in vars")

// Options choose a skill's overlays and fill its variables.
type Options struct {
	Locale, Profile string
	Vars            map[string]string
	// Partial leaves a variable with no value as {{name}}, for people to read.
	Partial bool
	// unpicked is set when the model asks for a skill that the user didn't pick.
	unpicked bool
}

// Compiled is a skill that is ready to follow. Its JSON has skillplus's field names.
type Compiled struct {
	Package struct {
		ID string `json:"id"`
	} `json:"package"`
	Prompt  string            `json:"compiled_prompt"`
	Profile string            `json:"model_profile"`
	Vars    map[string]string `json:"runtime_vars"`
	Schema  json.RawMessage   `json:"output_schema,omitempty"`
	// Dir holds the other files that the instructions may name.
	Dir         string `json:"dir,omitempty"`
	Description string `json:"-"`

	// raw is skillplus's output, whole, and nil for a native skill.
	raw    json.RawMessage
	output *output
	// declared is the front matter's `makes`.
	declared product
}

// Compile prepares a skill given as a name, "skillplus:ID", or a folder with or
// without "path:". A name is tried among native skills first.
func (s *Set) Compile(ctx context.Context, spec string, options Options) (*Compiled, error) {
	options.Locale = cmp.Or(options.Locale, s.Project.Get(project.Locale).Value)
	options.Profile = cmp.Or(options.Profile, s.Profile)
	if dir, ok := s.folder(spec); ok {
		if _, err := os.Stat(filepath.Join(dir, mainFile)); err == nil {
			return s.compileNative(Info{Dir: dir}, options)
		}
		if !isDir(dir) || !hasSkillplus() {
			return nil, fmt.Errorf("%s holds no %s; a skillplus package needs the skillplus program on PATH", dir, mainFile)
		}
		return s.compilePackage(ctx, dir, options)
	}
	name, onlyPackage := strings.CutPrefix(strings.TrimSpace(spec), packagePrefix)
	skills, problems := s.Native()
	if at := slices.IndexFunc(skills, func(i Info) bool { return strings.EqualFold(i.Name, name) }); at >= 0 && !onlyPackage {
		return s.compileNative(skills[at], options)
	}
	for _, problem := range problems {
		if strings.Contains(problem.Error(), string(filepath.Separator)+filepath.Join(name, mainFile)+":") {
			return nil, problem
		}
	}
	var cause string
	if _, err := frontmatter.Name("skill", name, maxName); err == nil && hasSkillplus() {
		compiled, err := s.compilePackage(ctx, name, options)
		if err == nil || onlyPackage || ctx.Err() != nil {
			return compiled, err
		}
		cause = " (" + err.Error() + ")"
	} else if onlyPackage && !hasSkillplus() {
		cause = " (the skillplus program is not on PATH)"
	}
	return nil, fmt.Errorf("%w %q%s; %s", ErrUnknown, spec, cause, s.suggest(ctx, name))
}

// folder returns the folder that spec names, if it names one.
func (s *Set) folder(spec string) (string, bool) {
	path, marked := strings.CutPrefix(strings.TrimSpace(spec), "path:")
	if !marked && !strings.ContainsAny(path, `/\`) && !strings.HasSuffix(path, ".skillplus") {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Project.Root, path)
	}
	return path, true
}

func (s *Set) compileNative(info Info, options Options) (*Compiled, error) {
	doc, err := info.read(cmp.Or(info.Name, filepath.Base(info.Dir)))
	if err != nil {
		return nil, err
	}
	if options.unpicked && bool(doc.UserOnly) {
		return nil, fmt.Errorf("only the user can pick the skill %s; ask them to, or go on without it", doc.Name)
	}
	s.mu.Lock()
	if options.Locale == "" && !s.chinese {
		options.Locale = "en"
	}
	s.mu.Unlock()
	options.Locale = normaliseLocale(options.Locale)
	options.Profile = cmp.Or(options.Profile, s.modelProfile())
	compiled := &Compiled{Profile: options.Profile, Dir: info.Dir, Description: doc.Description, declared: doc.Makes}
	compiled.Package.ID = doc.Name
	compiled.Vars, err = doc.fill(options)
	if err == nil {
		err = compiled.assemble(info, doc.body, options)
	}
	if err != nil {
		return nil, fmt.Errorf("skill %s: %w", doc.Name, err)
	}
	return compiled, nil
}

// assemble joins the instructions, or their translation, with the overlays.
func (c *Compiled) assemble(info Info, body string, options Options) error {
	files, done, err := info.open()
	if err != nil {
		return err
	}
	defer done()
	language, _, _ := strings.Cut(options.Locale, "-")
	translation, err1 := firstText(files, "SKILL."+options.Locale+".md", "SKILL."+language+".md")
	locale, err2 := firstText(files, "locales/"+options.Locale+".md", "locales/"+language+".md")
	profile, err3 := firstText(files, "profiles/"+options.Profile+".md")
	schema, err4 := firstText(files, schemaFile)
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return err
	}
	var pairs []string
	for name, value := range c.Vars {
		pairs = append(pairs, "{{"+name+"}}", value, "{{ "+name+" }}", value)
	}
	parts := slices.DeleteFunc([]string{cmp.Or(translation, body), locale, profile}, func(part string) bool { return part == "" })
	c.Prompt = strings.NewReplacer(pairs...).Replace(strings.Join(parts, "\n\n"))
	if schema != "" {
		c.Schema = json.RawMessage(schema)
		c.output, err = parseOutput(c.Schema)
		if err != nil {
			return fmt.Errorf("%s: %w", schemaFile, err)
		}
		c.Prompt += "\n\n" + c.output.instruction()
	}
	return nil
}

// firstText returns the first of some optional files, without front matter.
func firstText(files fs.FS, names ...string) (string, error) {
	for _, name := range names {
		if text, err := readText(files, name); !errors.Is(err, fs.ErrNotExist) {
			_, body, _ := frontmatter.Split(text)
			return strings.TrimSpace(body), err
		}
	}
	return "", nil
}

func (d document) fill(options Options) (map[string]string, error) {
	names := slices.Sorted(maps.Keys(d.Variables))
	for _, name := range slices.Sorted(maps.Keys(options.Vars)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("it has no variable %q (known: %s)", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	vars := map[string]string{"locale": options.Locale, "model_profile": options.Profile}
	for _, name := range names {
		v := d.Variables[name]
		value, given := options.Vars[name]
		switch {
		case !given && v.Default == nil && options.Partial:
			value = "{{" + name + "}}"
		case !given && v.Default == nil:
			return nil, fmt.Errorf("the variable %s has no default; %w",
				strings.TrimSuffix(name+" ("+v.Description+")", " ()"), errNeedsVariable)
		case !given:
			value = *v.Default
		case len(v.Options) > 0 && !slices.Contains(v.Options, value):
			return nil, fmt.Errorf("the variable %s must be one of %s, not %q", name, strings.Join(v.Options, ", "), value)
		}
		vars[name] = value
	}
	return vars, nil
}

// normaliseLocale follows OpenMelon, whose default is Chinese.
func normaliseLocale(locale string) string {
	switch strings.ToLower(strings.TrimSpace(locale)) {
	case "", "zh", "zh-cn", "zh_cn", "cn", "chinese":
		return "zh-CN"
	case "en", "en-us", "us", "english":
		return "en"
	}
	return locale
}

const gptProfile = "gpt-image-family"

func (s *Set) modelProfile() string {
	var model string
	if s.ImageModel != nil {
		model = strings.ToLower(s.ImageModel())
	}
	switch {
	case strings.Contains(model, "gpt"):
		return gptProfile
	case strings.Contains(model, "gemini"):
		return "gemini-image-family"
	}
	return "generic-image-model"
}
