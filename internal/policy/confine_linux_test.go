package policy_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
)

// TestMain also lets a script run this binary as "dial NETWORK ADDRESS", or "serve" to dial a listener of its own.
func TestMain(m *testing.M) {
	sandbox.Serve()
	if len(os.Args) != 4 || os.Args[1] != "dial" && os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	network, address := os.Args[2], os.Args[3]
	if os.Args[1] == "serve" {
		if listener, err := net.Listen(network, address); err == nil {
			address = listener.Addr().String()
		}
	}
	if _, err := net.Dial(network, address); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// A site is a scratch home and project, in which every secret holds the word SECRET.
type site struct {
	testing.TB
	*policy.Policy
	base, home, root string
}

func newSite(t testing.TB, mode policy.Mode, project string, files ...string) *site {
	base, err := os.MkdirTemp("", "site") // short enough for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(base) })
	s := &site{TB: t, base: base, home: filepath.Join(base, "home"), root: filepath.Join(base, project)}
	for _, name := range append(files, "home/.profile", project+"/main.txt") {
		path := filepath.Join(base, name)
		s.must(os.MkdirAll(filepath.Dir(path), 0o755))
		s.must(os.WriteFile(path, []byte("SECRET\n"), 0o644))
	}
	binary, err := os.Executable()
	s.must(err)
	t.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Dir(binary))
	t.Setenv("NET", binary)
	t.Setenv("HOME", s.home)
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "CARGO_HOME"} {
		t.Setenv(name, "")
	}
	own := []string{filepath.Join(s.root, ".rind"), filepath.Join(s.home, ".rind")}
	s.Policy, err = policy.New(policy.Config{Root: s.root, Mode: mode, OwnDirs: own, Protect: []string{"customers/**"}})
	s.must(err)
	s.HoldScratch()
	t.Cleanup(s.ReleaseScratch)
	if exec.Command("unshare", "-Urmnpf", "--mount-proc", "true").Run() != nil {
		t.Skip("this machine allows no user namespaces")
	}
	s.must(s.SandboxError())
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// host runs a script outside the sandbox, in the folder above the home and the project.
func (s *site) host(script string) {
	s.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir = s.base
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (s *site) run(script string) (output string, code int, note string) {
	s.Helper()
	var text strings.Builder
	cmd := child.Command(s.Context(), policy.Shell(), "-c", script)
	cmd.Dir, cmd.Env = s.root, s.CommandEnviron()
	cmd.Stdout, cmd.Stderr = &text, &text
	s.must(s.Confine(s.Context(), cmd, script))
	_ = cmd.Wait()
	return text.String(), cmd.ProcessState.ExitCode(), s.AfterConfined(cmd)
}

func (s *site) allows(scripts ...string) {
	s.Helper()
	for _, script := range scripts {
		if output, code, note := s.run(script); code != 0 || note != "" {
			s.Errorf("%s: exit %d, note %q\n%s", script, code, note, output)
		}
	}
}

func (s *site) refuses(scripts ...string) {
	s.Helper()
	for _, script := range scripts {
		if output, code, _ := s.run(script); code == 0 || code == 127 || strings.Contains(output, "SECRET") {
			s.Errorf("%s: exit %d\n%s", script, code, output)
		}
	}
}

func TestWorkspaceAllowsWork(t *testing.T) {
	s := newSite(t, policy.Workspace, "home/app", "home/app/a/.env", "home/app/node_modules/x/test.key", "home/app/vendor/x/ca.pem",
		"home/app/.venv/lib/site-packages/certifi/cacert.pem", "home/go/pkg/mod/x.go", "home/.gitconfig", "home/.cache/go-build/x",
		"home/.cargo/registry/x", "home/tool/bin/x", "home/tool/lib/x", "home/app/.claude/settings.json", "cache/x")
	t.Setenv("PATH", os.Getenv("PATH")+":"+s.home+"/tool/bin")
	t.Setenv("PIP_CACHE_DIR", s.base+"/cache")
	s.allows("echo a >new && mkdir -p b/c && mv b d && rm main.txt && chmod +x new",
		`echo a >x && perl -e 'rename("x", "a/x") or die $!'`,
		"echo a >/tmp/kept && mktemp && echo a >/dev/shm/x && echo a >/dev/null", "cat /tmp/kept",
		"cat node_modules/x/test.key vendor/x/ca.pem .venv/lib/site-packages/certifi/cacert.pem .claude/settings.json",
		"cat ~/go/pkg/mod/x.go ~/.gitconfig ~/tool/bin/x ~/tool/lib/x /etc/passwd",
		"touch ~/.cache/go-build/new ~/.cargo/registry/new ~/.cargo/.package-cache $PIP_CACHE_DIR/new",
		"$NET serve tcp 127.0.0.1:0", "$NET serve unix /tmp/own.sock", "$NET serve unix @own", "sleep 9 & kill $!")
	s.host("ls home/app/{new,d/c,a/x} home/.cache/go-build/new home/.cargo/registry/new cache/new; test ! -e home/app/main.txt")
	if _, code, _ := s.run("exit 7"); code != 7 {
		t.Errorf("exit code %d, want 7", code)
	}
}

func TestWorkspaceHidesSecrets(t *testing.T) {
	secrets := []string{"app/.env", "app/a/b/server.key", "app/customers/list.csv", "app/vendor/.env", "app/.claude/.credentials.json",
		"home/.npmrc", "home/.ssh/id_rsa", "home/.cargo/credentials.toml", "home/.rind/keys", "home/.cache/hub/token",
		"home/tool/token", "home/notes.txt", "other/file"}
	s := newSite(t, policy.Workspace, "app", append(secrets, "home/tool/bin/x", "home/.cargo/bin/x")...)
	t.Setenv("PATH", os.Getenv("PATH")+":"+s.home+"/tool/bin:"+s.home)
	t.Setenv("GOCACHE", s.home)
	for _, name := range secrets {
		s.refuses("cat " + filepath.Join(s.base, name))
	}
	s.refuses("ln .env copy", "ln -s .env link; cat link", "chmod 777 .env", "mv a/b/server.key plain",
		"umount .env || umount -l .env; cat .env", "unshare -Urm true", "cat /proc/1/root/$PWD/.env", "cat /proc/1/environ")
	s.allows("touch a/pyvenv.cfg a/CACHEDIR.TAG; chmod 100 a/b")
	s.refuses("chmod 700 a/b; cat a/b/server.key")
	s.host("chmod 700 app/a/b")
}

func TestWorkspaceKeepsSettings(t *testing.T) {
	guarded := []string{".env", ".git/config", ".git/hooks/pre-commit", "a/b/.git/config", "tree/.git", ".rind/policy.json", ".mcp.json",
		".openmind.json", ".claude/settings.json", ".cursor/mcp.json", ".codex/config.toml", "shared/gemini/settings.json"}
	var files []string
	for _, name := range guarded {
		files = append(files, "app/"+name)
	}
	s := newSite(t, policy.Workspace, "app", append(files, "home/go/bin/x")...)
	s.host("ln -s shared/gemini app/.gemini; cp -a app before")
	for _, name := range guarded {
		s.refuses(fmt.Sprintf(`echo a >>%[1]s || rm %[1]s || perl -e "rename(q(%[1]s), q(moved)) or die" || ln %[1]s linked`, name))
	}
	s.refuses("touch .git/hooks/post-merge", "mv .git x", "mv a x", "mv a/b a/x", "mv tree x", "rm .gemini", "mv shared x", "mv $PWD $PWD.x",
		"mount -o remount,rw,bind .git; touch .git/x", "touch ~/.profile", "touch ~/go/bin/x",
		"test -w /usr", "test -w /proc/sys/kernel/hostname")
	s.host("diff -r before app")
}

func TestWorkspaceSetsAsideNewSettings(t *testing.T) {
	s := newSite(t, policy.Workspace, "app", "app/old.key")
	_, _, note := s.run("mkdir -p .claude a/.git/hooks shut; echo a | tee .mcp.json .claude/x a/.git/hooks/x .env shut/.env ok; chmod 0 shut")
	if !strings.Contains(note, "moved 5 new") || !strings.Contains(note, s.home+"/.rind/set-aside/") {
		t.Errorf("note: %s", note)
	}
	s.host(`test "$(cd app; find . -mindepth 1 | sort | xargs)" = "./a ./main.txt ./ok ./old.key ./shut"
		cd home/.rind/set-aside/*; cat .mcp.json .claude/x a/.git/hooks/x .env shut/.env`)
}

func TestWorkspaceIsCutOffFromTheHost(t *testing.T) {
	s := newSite(t, policy.Workspace, "app", "home/go/x")
	for _, place := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", s.base + "/s"}, {"unix", s.root + "/s"},
		{"unix", s.home + "/go/s"}, {"unix", "@" + s.base}} {
		listener, err := net.Listen(place[0], place[1])
		s.must(err)
		defer listener.Close()
		dial := fmt.Sprintf("$NET dial %s %s", place[0], listener.Addr())
		s.host(dial)
		s.refuses(dial)
	}
	sleeper := exec.Command("sleep", "60")
	s.must(sleeper.Start())
	defer func() { _, _ = sleeper.Process.Kill(), sleeper.Wait() }()
	s.refuses(fmt.Sprint("kill ", sleeper.Process.Pid), fmt.Sprintf("cat /proc/%d/environ", sleeper.Process.Pid))
	s.allows(`test "$(grep -c : /proc/net/dev)" = 1 || test "$(wc -l </proc/net/route)" -le 1`)
}

func TestPlanCannotWriteTheProject(t *testing.T) {
	s := newSite(t, policy.Plan, "app", "app/.env", "home/.cache/go-build/x")
	s.allows("cat main.txt", "touch /tmp/x ~/.cache/go-build/new")
	s.refuses("touch new", "echo a >main.txt", "rm main.txt", "chmod 600 main.txt", "cat .env")
}

func TestGitInTheSandboxes(t *testing.T) {
	for _, mode := range []policy.Mode{policy.Auto, policy.Workspace, policy.Plan} {
		for _, project := range []string{"repo", "repo/app", "linked"} {
			t.Run(string(mode)+" "+project, func(t *testing.T) {
				if _, err := sandbox.Status(); err != nil && mode == policy.Auto {
					t.Skip(err)
				}
				s := newSite(t, mode, project, "repo/ca.crt", "repo/app/ca.crt", "repo/lib/x", "repo/lib/.env", "repo/main.txt")
				s.host(`cd repo; git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm first
					rm -rf ../linked; git worktree add -q ../linked; find .. -name ca.crt -o -name x | xargs touch -d 2001-01-01
					echo changed >` + s.root + "/main.txt")
				output, code, _ := s.run("git status --short && git diff --stat && git log --oneline")
				if code != 0 || !strings.HasPrefix(output, " M main.txt\n ") || !strings.Contains(output, "1 file changed") {
					t.Errorf("exit %d\n%s", code, output)
				}
				s.refuses("git status -s; cat ca.crt", "git status -s; cat "+s.base+"/repo/lib/.env", "git tag new")
				s.host("cd " + s.root + "; test -z \"$(git ls-files -v | grep -v ^H)\"")
			})
		}
	}
}
