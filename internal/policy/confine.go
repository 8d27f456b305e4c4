package policy

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rind/rind/internal/policy/sandbox"
)

// maxSurvey bounds the search for protected files. Folders past it stay closed.
const maxSurvey = 500_000

// Confine starts cmd, which runs command, in the mode's sandbox. Call [Policy.AfterConfined] when it has ended.
func (p *Policy) Confine(ctx context.Context, cmd *exec.Cmd, command string) error {
	switch mode := p.Mode(); {
	case mode == Workspace && !p.config.ReadOnly:
		return p.enclose(ctx, cmd, sandbox.Writable)
	case mode == Workspace || mode == Plan:
		return p.enclose(ctx, cmd, sandbox.Readable)
	}
	return p.confineReading(ctx, cmd, command)
}

// confineReading lets cmd read the system's programs and the project, less the protected files.
func (p *Policy) confineReading(ctx context.Context, cmd *exec.Cmd, command string) error {
	parsed, err := p.analyze(ctx, command, false)
	if err != nil {
		return err
	}
	s := survey{Policy: p, ctx: ctx}
	s.rules.Read = []string{"/dev/zero", "/dev/random", "/dev/urandom", "/sys/devices/system/cpu",
		"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/uptime", "/proc/loadavg", "/proc/version", "/proc/filesystems"}
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/snap", "/nix/store", "/home/linuxbrew"} {
		s.allowSystem(dir)
	}
	places := slices.Concat([]string{"/etc", p.root, cmd.Path}, parsed.Files)
	w := &watch{}
	if slices.ContainsFunc(parsed.Files, func(file string) bool { return filepath.Base(file) == "git" }) {
		for name := range strings.FieldsSeq(gitSettings) {
			places = append(places, filepath.Join(p.home, name))
		}
		if repo := p.repository(); repo.top != "" {
			places = append(places, repo.top, repo.dir, repo.common)
			if !p.mayEnterAnotherRepository(ctx, command, repo) {
				w.index = p.maskedIndex(ctx, repo)
			}
		}
	}
	if w.index != "" {
		s.rules.Read = append(s.rules.Read, w.index)
		cmd.Env = append(cmd.Environ(), "GIT_INDEX_FILE="+w.index)
	}
	p.attached.Range(func(path, _ any) bool {
		places = append(places, path.(string))
		return true
	})
	for _, place := range slices.Compact(slices.Sorted(slices.Values(places))) {
		s.allowUnprotected(place)
	}
	if err := ctx.Err(); err != nil {
		return p.watched(cmd, w, err)
	}
	return p.watched(cmd, w, sandbox.Start(cmd, s.rules))
}

// Unconfine records that the sandbox stopped a command, so that the gate asks
// the user if it comes again.
func (p *Policy) Unconfine(command string) { p.unconfined.Store(strings.Trim(command, " \t\n"), true) }

// A survey turns "all but the protected files" into what Landlock takes: a list of what is allowed.
type survey struct {
	*Policy
	ctx     context.Context
	rules   sandbox.Rules
	entries int
}

// allowSystem allows a folder of installed software without searching it for protected
// files. The project, the home folder and protected places inside it are left out.
func (s *survey) allowSystem(path string) {
	private := append([]string{s.root, s.home}, s.ownDirs...)
	for _, pattern := range s.protect {
		if pattern.absolute {
			base, _ := doublestar.SplitPattern(pattern.glob)
			if within(base, strings.ToLower(path)) {
				s.allowUnprotected(path)
				return
			}
			private = append(private, base)
		}
	}
	switch {
	case slices.Contains(private, path):
	case slices.ContainsFunc(private, func(place string) bool { return within(strings.ToLower(path), strings.ToLower(place)) }):
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			s.allowSystem(filepath.Join(path, entry.Name()))
		}
	default:
		s.rules.Read = append(s.rules.Read, path)
	}
}

func (s *survey) allowUnprotected(path string) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return
	}
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if s.allReadable(path, info.Mode()) {
		s.rules.Read = append(s.rules.Read, path)
	} else if info.IsDir() && !s.Protected(path) {
		s.rules.List = append(s.rules.List, path)
	}
}

// allReadable reports whether all of path may be read. If not, it allows the parts that may.
func (s *survey) allReadable(path string, mode fs.FileMode) bool {
	if !mode.IsDir() {
		return mode&fs.ModeSymlink != 0 || !s.Protected(path)
	}
	if s.entries > maxSurvey || s.ctx.Err() != nil {
		return false
	}
	entries, err := os.ReadDir(path)
	s.entries += len(entries)
	var clean []string
	for _, entry := range entries {
		if child := filepath.Join(path, entry.Name()); s.allReadable(child, entry.Type()) {
			clean = append(clean, child)
		}
	}
	if err == nil && len(clean) == len(entries) {
		return true
	}
	s.rules.Read = append(s.rules.Read, clean...)
	return false
}
