package sandbox

import (
	"fmt"
	"strings"
	"unicode"
)

// macOS has one loopback for all, so a profile can't tell a test's server from the user's, and opens neither.
const profileHead = `(version 1)
(deny default)
(allow process-exec process-fork pseudo-tty ipc-posix-sem file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow system-socket (socket-domain AF_UNIX))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))
`

// Profile returns the layout as a profile for macOS's sandbox-exec, in which a later rule overrides
// an earlier one. Paths are only in the parameters, NAME=PATH, so that no name can change a rule.
func Profile(layout Layout) (text string, parameters []string) {
	var profile strings.Builder
	profile.WriteString(profileHead)
	add := func(rule, path string) {
		name := fmt.Sprint("P", len(parameters))
		parameters = append(parameters, name+"="+path)
		profile.WriteString(strings.ReplaceAll(rule, "PATH", `(param "`+name+`")`) + "\n")
	}
	for _, place := range layout.ordered() {
		switch place.Kind {
		case Empty:
			add("(deny file-read-data file-write* (subpath PATH))", place.Path)
		case Readable:
			add("(allow file-read* file-read-data (subpath PATH))\n(deny file-write* (subpath PATH))", place.Source)
		case Writable:
			add("(allow file-read* file-read-data file-write* (subpath PATH))", place.Source)
			if place.Source != place.Path { // scratch space holds no socket of the machine's
				add("(allow network-bind network-inbound network-outbound (subpath PATH))", place.Source)
			}
		}
	}
	for _, place := range layout.Places {
		if place.Guarded && len(layout.Names) > 0 {
			add(`(deny file-write* (require-all (subpath PATH) (regex #"/(`+eitherCase(layout.Names)+`)(/|$)")))`, place.Source)
		}
	}
	for _, path := range layout.Frozen {
		add("(deny file-write* file-link (subpath PATH))", path)
	}
	for _, path := range layout.Hidden {
		add("(deny file-read-data file-write* file-link (subpath PATH))", path)
	}
	for _, dir := range layout.holders() {
		add("(deny file-write-unlink (literal PATH))", dir)
	}
	return profile.String(), parameters
}

// eitherCase returns a regular expression for any of the names, on a disk that ignores case.
func eitherCase(names []string) string {
	var pattern strings.Builder
	for _, r := range strings.Join(names, "|") {
		switch {
		case unicode.IsLetter(r):
			pattern.WriteString("[" + string(r) + string(unicode.ToUpper(r)) + "]")
		case r == '.':
			pattern.WriteString(`\.`)
		default:
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}
