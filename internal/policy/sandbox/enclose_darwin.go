package sandbox

import "os/exec"

const remedy = "run rind outside any other sandbox, where /usr/bin/sandbox-exec works"

// Serve does nothing: only on Linux does rind start itself to build the sandbox.
func Serve() {}

// Enclose is cmd.Start under a profile of sandbox-exec.
func Enclose(cmd *exec.Cmd, layout Layout) error {
	text, parameters := Profile(layout)
	args := []string{"/usr/bin/sandbox-exec", "-p", text}
	for _, parameter := range parameters {
		args = append(args, "-D", parameter)
	}
	cmd.Args = append(append(args, cmd.Path), cmd.Args[1:]...)
	cmd.Path = args[0]
	for _, place := range layout.Places {
		if place.Path == "/private/tmp" && place.Kind == Writable { // nothing can be mounted there
			for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR", "XDG_RUNTIME_DIR"} {
				cmd.Env = append(cmd.Environ(), name+"="+place.Source)
			}
		}
	}
	return cmd.Start()
}
