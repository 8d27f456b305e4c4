package provider

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/llm"
)

// moved remembers, by an empty file, that a server wants a model asked through the Responses API.
type moved struct {
	path  string
	read  sync.Once
	value atomic.Bool
}

func newMoved(home string, config llm.Config) *moved {
	// The name is a hash, since an address may hold a password.
	sum := sha256.Sum256([]byte(strings.TrimRight(config.BaseURL, "/") + "\n" + config.Model))
	return &moved{path: filepath.Join(home, "state", "responses", hex.EncodeToString(sum[:16]))}
}

func (m *moved) Load() bool {
	m.read.Do(func() { m.value.Store(disk.Exists(m.path)) })
	return m.value.Load()
}

// Store ignores a failure of the disk, which costs the next run one refused request.
func (m *moved) Store(value bool) {
	m.value.Store(value)
	if value {
		_ = disk.WriteFast(m.path, nil, 0o600)
	} else {
		_ = os.Remove(m.path)
	}
}
