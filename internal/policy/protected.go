package policy

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Protected reports whether a clean absolute path may hold secrets. It goes by
// names, so a walk can call it for every file; links are [Policy.Resolve]'s job.
func (p *Policy) Protected(abs string) bool {
	rel, inside := relative(p.root, abs)
	if !inside {
		rel = abs
	}
	rel = strings.ToLower(filepath.ToSlash(rel))
	if secretPath(abs, rel) {
		return true
	}
	for _, pattern := range p.protect {
		// As in .gitignore, a leading slash may also stand for the project's folder.
		if pattern.absolute && (pattern.matches(strings.ToLower(filepath.ToSlash(abs))) || inside && pattern.matches("/"+rel)) ||
			!pattern.absolute && inside && pattern.matches(rel) {
			return true
		}
	}
	return false
}

// secretPath takes rel in lower case, with slashes.
func secretPath(abs, rel string) bool {
	parent := ""
	for {
		name, rest, more := strings.Cut(rel, "/")
		name = canonicalName(name)
		switch {
		case name == ".ssh", name == ".gnupg", name == ".aws", name == ".azure",
			parent == ".config" && name == "gcloud",
			parent == ".kube" && name == "config",
			parent == ".docker" && name == "config.json",
			parent == "etc" && (strings.TrimSuffix(name, "-") == "shadow" || strings.TrimSuffix(name, "-") == "gshadow"),
			parent == "ssh" && strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key"),
			parent == "gh" && name == "hosts.yml",
			name == "environ" && !more && strings.Trim(parent, "0123456789") == "" && parent != "":
			return true
		case !more && name == "credentials": // as often the name of a package
			info, err := os.Lstat(abs)
			return err != nil || !info.IsDir()
		case !more:
			return secretName(name)
		}
		parent, rel = name, rest
	}
}

func secretName(name string) bool {
	extension := path.Ext(name)
	if strings.HasPrefix(name, ".env") || extension == ".env" {
		return !isExample(name)
	}
	switch name {
	case ".netrc", "_netrc", ".git-credentials", ".pgpass", ".pypirc", ".htpasswd", ".credentials.json",
		"credentials.json", "credentials.yaml", "credentials.yml", "credentials.toml", "credentials.ini",
		"credentials.xml", "credentials.csv", "credentials.txt", "application_default_credentials.json":
		return true
	}
	switch extension {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".crt", ".cer", ".der":
		return true
	case "", ".bak", ".old":
		for _, key := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
			if strings.HasPrefix(name, key) {
				return true
			}
		}
	}
	return false
}

func isExample(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		switch word {
		case "example", "examples", "sample", "template", "dist":
			return true
		}
	}
	return false
}
