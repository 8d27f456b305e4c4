package control

import (
	"path"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// artifactParts returns the names below the studio's folder of artifacts: a slug, a version and a file, or .inputs and a file.
func artifactParts(name string) []string {
	names := strings.Split(name, "/")
	if len(names) < 4 || names[0] != ".rind" && names[0] != ".openmelon" || names[1] != "artifacts" || strings.HasSuffix(name, "/") {
		return nil
	}
	return names[2:]
}

// InArtifact reports whether a path is of an artifact's own files, which people are shown only as a count.
func InArtifact(name string) bool { return artifactParts(name) != nil }

// IsKeptInput reports whether a path is of the copy of something that artifacts were made from.
func IsKeptInput(name string) bool { return InArtifact(name) && artifactParts(name)[0] == ".inputs" }

// CountArtifacts words the artifacts that these paths belong to, as in "2 pictures, 1 video". With none it returns "".
func CountArtifacts(paths []string) string {
	uncounted := map[string][]string{}
	inputs := 0
	for _, name := range paths {
		if IsKeptInput(name) {
			inputs++
		} else if parts := artifactParts(name); parts != nil {
			version := path.Join(parts[:2]...)
			stem, _, _ := strings.Cut(path.Base(name), ".")
			uncounted[version] = append(uncounted[version], stem)
		}
	}
	var counts []string
	for _, kind := range []struct{ stem, noun string }{
		{"image", "picture"}, {"video", "video"}, {"sound", "recording"}, {"text", "text"}, {"", "artifact"},
	} {
		count := 0
		for version, stems := range uncounted {
			if kind.stem == "" || slices.Contains(stems, kind.stem) {
				count++
				delete(uncounted, version)
			}
		}
		if count > 0 {
			counts = append(counts, plaintext.Count(count, kind.noun))
		}
	}
	if counts == nil && inputs > 0 {
		return plaintext.Count(inputs, "kept input")
	}
	return strings.Join(counts, ", ")
}
