package policy_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
)

// No command in this file is ever run. In the lists, ¶ is a newline.
func each(list string) (commands []string) {
	for line := range strings.Lines(list) {
		if line = strings.TrimSpace(line); line != "" {
			commands = append(commands, strings.ReplaceAll(line, "¶", "\n"))
		}
	}
	return commands
}

func expect(t *testing.T, p *policy.Policy, want, list string, grants ...string) {
	t.Helper()
	for _, command := range each(list) {
		if v := bash(t, p, command, grants...); word(v) != want {
			t.Errorf("%q: got %s (%s), want %s", command, word(v), v.Reason, want)
		}
	}
}

const readOnly = `
	ls
	ls -la src .env 2>&1 | head -5
	cat README.md .env.example src/*.go
	cat src/{main,util}.go
	c\at "READ"'ME'.md
	wc -l < a
	cd src && cat ../README.md main.go
	(cd src; ls); pwd
	grep -rn "func main" src
	grep -rn --include='*.go' /usr .
	grep -A 3 .env README.md
	grep -e -r a
	cat a | rg text
	rg -n -t go text src
	find . -name '*.pem' -not -path './up/*' -type f
	sed -n '1,20p;/x/d' a
	sed -E 's/[[:space:]]+$//g' a
	cut -d / -f 2 a | sort -t / -k2,2 -rn | uniq -c
	head -n 3 a; tail -2 a || true
	diff <(sort a) <(sort README.md)
	echo "$HOME $(pwd)" $((1+2)) ${PATH:-none} > /dev/null
	echo rm -rf sudo reboot
	printf '%s\n' x
	[ -f a ] && [[ -d src && a == b ]] && test -e .env
	for f in src/*.go; do echo "$f"; wc -l "$f"; done
	if grep -q x a; then echo yes; fi
	LC_ALL=C sort a
	timeout 5 ls
	time ls
	command -v go
	date +%F
	cat <<'END'¶$(rm a)¶END
	ls # ; rm a
	set -euo pipefail; ls
	jq -r .env.name a
	xxd -l 16 a
	tree -aF -L 2
	shasum -a 256 a
	grep --context=3 x a
	sed --version
	git status`

const notReadOnly = `
	ls && rm a
	ls; rm a
	ls¶rm a
	ls & rm a
	ls | xargs rm
	ls $(rm a)
	ls "$(rm a)"
	ls <(rm a)
	ls > a
	ls >> a
	ls &> a
	ls >& a
	ls 2>a
	ls >| a
	ls <> a
	> a
	{ ls; } > a
	cat <<END¶$(rm a)¶END
	cat <<< "$(rm a)"
	case $(rm a) in x) ;; esac
	for f in $(rm a); do :; done
	echo ${x:-$(rm a)}
	echo "${x:-'$(rm a)'}"
	x=$(rm a)
	x='a[$(rm a)]'; echo $((x))
	x='a[$(rm a)]'; [[ x -eq 1 ]]
	x='$(rm a)'; echo ${x@P}
	x='a[$(rm a)]'; echo ${!x}
	test -v 'a[$(rm a)]'
	[[ -v 'a[$(rm a)]' ]]
	printf -v 'a[$(rm a)]' x
	printf %n PATH
	ls() { rm a; }; ls
	ls #\¶rm a
	PATH=. ls
	PATH=.; ls
	export PATH=.; ls
	for PATH in .; do ls; done
	LD_PRELOAD=./x.so ls
	GIT_EXTERNAL_DIFF=x git diff
	$cmd a
	{rm,a}
	./ls
	./run.sh
	env rm a
	env
	printenv
	echo $SERVICE_TOKEN
	timeout 5 rm a
	sh -c ls
	python3 -c 'print(1)'
	awk 'BEGIN{system("rm a")}'
	find . -delete
	find . -exec rm {} +
	find . -fprint a
	find -L . -name x
	find / -name x
	sort -o a a
	sort -ro a a
	sort --out=a a
	sort --compress-program=sh a
	sort -T -t .env
	uniq a b
	tree -o a
	date -s 2020-01-01
	date 01010000
	sed -i s/a/b/ a
	sed -n 'w x' a
	sed 's/a/b/e' a
	sed 's/a/b/w x' a
	sed '1e rm a' a
	sed 'r .env' a
	sed -f a a
	rg --pre sh x src
	rg -z x src
	wc --files0-from=a
	sha256sum -c a
	jq -n env
	tee a
	xxd -ps a b
	xxd -ps .env
	tree -Lo 2 a
	strings -w .env
	strings @.env
	grep -r --context 3 x
	grep -r x /dev/stdin < .
	echo x | rg -f -
	x=env; jq -n -- "$x"
	git stash -- list
	yarn --version
	cat .env
	cat .e*
	cat .e"n"v
	cat $'\x2eenv'
	cat {a,.env}
	cat ./src/../.env
	cat alias
	cat al*
	cat certs/*
	cat < .env
	cat -- .env
	echo $(<.env)
	head -n1 .env
	head a -n .env
	grep -f.env a
	grep --file=.env a
	grep -e x .env
	grep -r x
	grep -r x .
	grep x -r certs
	grep -d recurse x .
	grep -R --include=x x .
	grep -r --include='*.pem' x .
	rg x
	diff -r src certs
	f=.env; cat $f
	for f in a .env; do cat $f; done
	for f in a; do f=.env; cat $f; done
	cat $(echo .env)
	cd certs && cat server.pem
	cd certs; cat *
	cat ../notes.txt
	cat out
	cat up/notes.txt
	cat ~/notes.txt
	cat $HOME/notes.txt
	cat ~root/x
	cat .*/notes.txt
	cat /etc/hostname
	cat < /dev/tcp/localhost/1
	ls ..
	echo ~/*
	cd .. && ls
	cd && ls
	cd missing; cat ../notes.txt
	cd src || cat ../notes.txt
	! cd missing && cat ../notes.txt
	(cd src) && cat ../notes.txt
	cd src | cat && cat ../notes.txt
	echo "unclosed
	git push
	git -c core.pager=sh log
	git -C .. status
	git diff --output=a
	git diff --no-index a .env
	git diff a ../notes.txt
	git branch new
	git branch -D main
	git tag v1
	git stash
	git remote add x y
	git config user.name x
	git grep -Osh x`

func autoJudge(context.Context, *agent.Call, string, string) (string, error) { return "AUTO", nil }

func TestReadOnlyCommands(t *testing.T) {
	root := newProject(t)
	t.Setenv("SERVICE_TOKEN", "x")
	expect(t, newPolicy(t, policy.Config{Root: root, Mode: policy.Auto}), "run", readOnly)
	expect(t, newPolicy(t, policy.Config{Root: root, Judge: autoJudge}), "ask", readOnly)
	// A judge that clears everything must make no difference.
	p := newPolicy(t, policy.Config{Root: root, Mode: policy.Auto, Judge: autoJudge})
	expect(t, p, "ask", notReadOnly+"\nls `rm a`\necho a\r#;rm a")

	write(t, filepath.Join(root, "src/-oa"), "")
	expect(t, p, "ask", "cd src && sort *")
	write(t, filepath.Join(root, "bin/ls"), "")
	t.Setenv("PATH", filepath.Join(root, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	expect(t, p, "ask", "ls")
}

const destructive = `
	rm -rf src
	rm -fr src
	rm -R -f src
	rm src --recursive --force
	rm --rec --for src
	/bin/rm -rf src
	\rm '-rf' src
	rm -{r,f} src
	rm -r .
	rm -r ~
	ls && rm -rf src
	echo $(rm -rf src)
	X=1 env -u A B=2 nice -n 5 timeout -s KILL 3 rm -rf src
	env -S 'rm -rf' src
	ls | xargs -n 1 rm -rf
	find . -exec rm -rf {} \;
	bash -euo pipefail -c 'sh -c "rm -rf src"'
	sh -c "rm -rf $dir"
	sh <<END¶rm -rf src¶END
	eval rm -rf src
	trap 'rm -rf src' EXIT
	f() { rm -rf src; }
	rm -rf src¶(
	git push --force
	git push origin main -f
	git push --force-with-lease
	git push origin +main
	git -C src -c a=b push -uf
	git reset --hard
	git reset HEAD~1 --hard
	git clean -fdx
	git submodule foreach --recursive 'git reset --hard'
	git clean -n --no-dry-run -f
	chmod -R 755 .
	chmod 777 a
	chmod a+rwx a
	cmd /c rd /s /q src`

const system = `
	sudo ls
	/usr/bin/sudo ls
	s"u"do ls
	ls | sudo tee a
	env sudo ls
	command sudo ls
	bash -c 'sudo ls'
	echo $(sudo ls)
	mkfs.ext4 /dev/sda1
	dd if=a of=/dev/sda
	cat a > /dev/nvme0n1
	diskpart
	shutdown -h now
	reboot
	systemctl poweroff
	REG.EXE DELETE 'HKLM\Software\X'
	powershell -Command 'Remove-Item HKLM:/Software/X'`

func TestDestructiveAndSystemCommands(t *testing.T) {
	root := newProject(t)
	allow := []string{"bash", "*", "bash(*)", "bash(rm -rf src)", "bash(git *)", "bash(sudo *)"}
	for mode, want := range map[policy.Mode]string{policy.Strict: "danger", policy.Auto: "block", policy.Trusted: "run"} {
		p := newPolicy(t, policy.Config{Root: root, Mode: mode, Allow: allow, Judge: autoJudge})
		expect(t, p, want, destructive, allow...)
		expect(t, p, "block", system, allow...)
		expect(t, p, "block", strings.Repeat("env ", 40)+"ls\necho "+strings.Repeat("x", 100_000))
	}
	expect(t, newPolicy(t, policy.Config{Root: root}), "ask", `
		rm -f a
		rm -r src
		rm -- -rf
		git push origin main
		git push --follow-tags
		git reset --soft HEAD~1
		git clean -n
		git commit -m 'rm -rf; sudo reboot'
		chmod +x run.sh
		chmod 644 a
		command -v sudo
		systemctl status x`)
}

func TestGitReadsOnlyWhatItMay(t *testing.T) {
	root := newProject(t)
	git(t, root, "init")
	git(t, root, "add", ".env", "a")
	git(t, root, "commit", "-m", "with a secret")
	git(t, root, "add", "src")
	git(t, root, "commit", "-m", "without")
	write(t, filepath.Join(root, "a"), "changed\n")
	p := newPolicy(t, policy.Config{Root: root, Mode: policy.Auto})
	expect(t, p, "run", `
		git status --short
		git --no-pager log --oneline -n 5 --stat
		git log --graph -p -1
		git diff
		git diff HEAD~1 -- src
		git show HEAD
		git show --stat HEAD~1
		git show HEAD:a
		git blame a
		git grep -n text -- '*.go' a
		git grep text HEAD src
		git -C src ls-files
		git branch --show-current
		git stash list
		git remote -v
		git rev-parse --abbrev-ref HEAD`)
	expect(t, p, "ask", "git show HEAD~1\ngit log -p\ngit log -Sx\ngit show HEAD:.env\ngit show --stat HEAD:.env\ngit blame .env\ngit grep text\ngit grep text -- . ':!a'\ngit grep text -- src ':!a' '.e*'\ngit grep text HEAD~1\ngit show "+git(t, root, "rev-parse", "HEAD:.env"))
	write(t, filepath.Join(root, ".env"), "changed\n")
	expect(t, p, "ask", "git diff\ngit diff -- '*'\ngit diff --stat -p")
	expect(t, p, "run", "git diff a\ngit diff --stat")
	expect(t, newPolicy(t, policy.Config{Root: filepath.Join(root, "src"), Mode: policy.Auto}), "ask", "git status")

	git(t, root, "init", "sub")
	git(t, root, "-C", "sub", "commit", "--allow-empty", "-m", "x")
	git(t, root, "add", "sub")
	expect(t, p, "run", "git status")
	marker := filepath.Join(root, "ran")
	for _, dir := range []string{".", "sub"} {
		for _, key := range []string{"core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean", "gpg.program"} {
			git(t, root, "-C", dir, "config", key, "touch "+marker)
			expect(t, p, "ask", "git status\ngit diff a", "bash(git status *) when read-only")
			git(t, root, "-C", dir, "config", "--unset", key)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("judging a command started the repository's program")
	}
}

func TestRipgrepIsAskedWhatItWouldSearch(t *testing.T) {
	root, bin := newProject(t), t.TempDir()
	write(t, filepath.Join(bin, "rg"), `#!/bin/sh
case "$*" in
"--files --null --no-messages -- ." | *" -t=go "*) printf './a\0./src/main.go\0' ;;
*" --type=none "*) exit 2 ;;
*) printf './a\0./.env\0' ;;
esac`)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	p := newPolicy(t, policy.Config{Root: root, Mode: policy.Auto})
	expect(t, p, "run", "rg -n text\nrg --hidden -t go text")
	expect(t, p, "ask", "rg --hidden text\nrg -uu text\nrg -g '*' text\nrg --type none text\nrg -L text\nrg text .env")
}

func TestNoPathIsFollowedThroughRindsOwnProcess(t *testing.T) {
	root := newProject(t)
	t.Chdir(filepath.Join(root, "src"))
	expect(t, newPolicy(t, policy.Config{Root: root, Mode: policy.Auto}), "ask", "cat /proc/self/cwd/../notes.txt\ncat //proc/./thread-self/cwd/alias")
}

func TestAGrantForReadingHoldsOnlyInTheSandbox(t *testing.T) {
	p := newPolicy(t, policy.Config{Root: newProject(t)})
	grants := bash(t, p, "ls").Grants
	_, noSandbox := sandbox.Status()
	if v := bash(t, p, "ls src", grants...); v.Ruling != agent.Allow || v.Confined != (noSandbox == nil) {
		t.Errorf("granted: %+v", v)
	}
	p.Unconfine("ls src")
	v := bash(t, p, "ls src", grants...)
	if v.Ruling != agent.Ask || !strings.Contains(v.Reason, "sandbox") {
		t.Errorf("after the sandbox stopped it: %+v", v)
	}
	if v = bash(t, p, "ls src", append(grants, v.Grants...)...); v.Ruling != agent.Allow || v.Confined {
		t.Errorf("granted again: %+v", v)
	}
}

func BenchmarkGateCommand(b *testing.B) {
	p := newPolicy(b, policy.Config{Root: newProject(b), Mode: policy.Auto})
	for b.Loop() {
		bash(b, p, "cd src && grep -n main *.go | sort | head -20")
	}
}
