package artifact

import (
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/rind/rind/internal/base/disk"
)

// A Source is a file of the project that went into a video. Unlike an [Input], it is not copied.
type Source struct {
	// Role is "take", "clip", "line" or "music".
	Role string `json:"role"`
	Shot string `json:"shot,omitempty"`
	// Path is from the project's root.
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// Artifact is its [Artifact.Ref], if rind made it.
	Artifact string `json:"artifact,omitempty"`
}

// NewSource describes the file at an absolute path.
func (s Store) NewSource(role, shot, path string) (Source, error) {
	sum, err := HashFile(path)
	source := Source{Role: role, Shot: shot, Path: s.Short(path), SHA256: sum}
	if a, ok := s.At(path); ok {
		source.Artifact = a.Ref()
	}
	return source, err
}

// HashFile is [Hash] for a file that may be too large to hold.
func HashFile(path string) (string, error) {
	file, err := disk.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return hashAll(file)
}

func hashAll(r io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, r)
	return hex.EncodeToString(sum.Sum(nil)), err
}
