package sandbox

import "strings"

// Stopped says why the writing sandbox may have stopped a command, or returns ""
// if nothing suggests that it did. A command that succeeded may only be quoting the system's words.
func Stopped(output string, exitCode int) (why string) {
	if exitCode == 0 {
		return ""
	}
	output = strings.ToLower(output)
	says := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(output, phrase) {
				return true
			}
		}
		return false
	}
	switch {
	case says("read-only file system", "erofs:"):
		return "that path is read-only in the sandbox, as are .git, agents' settings and all outside the project, /tmp and build caches"
	case says("network is unreachable", "enetunreach", "could not resolve host", "couldn't resolve host", "eai_again", "enotfound",
		"temporary failure in name resolution", "name or service not known", "no such host", "dial tcp: lookup", "failed to lookup address"):
		return "the sandbox has no network"
	case says("connection refused", "econnrefused", "couldn't connect to server", "could not connect to server", "docker.sock",
		"connection to your authentication agent", "error connecting to agent"):
		return "the sandbox reaches only the servers that the same command starts, and none of this machine's"
	case says("device or resource busy", "ebusy:"):
		return "the sandbox keeps protected files, .git and agents' settings in place, and the folders that hold them"
	case says("permission denied", "operation not permitted", "eacces:", "eperm:"):
		return "the sandbox closes protected files, and gives no special rights"
	}
	return ""
}
