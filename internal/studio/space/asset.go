package space

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/shelf"
)

// An Asset is something that episodes reuse, such as a backdrop.
type Asset struct {
	ID          string `json:"id"`
	Kind        string `json:"kind,omitempty"`
	SpaceID     string `json:"space_id,omitempty"`
	Status      string `json:"status,omitempty"`
	Description string `json:"description,omitempty"`
	ReusePolicy string `json:"reuse_policy,omitempty"`
	// Files are stored paths: see [shelf.Home.Abs]. One that OpenMelon or a
	// person wrote may be missing, or outside the project.
	Files     []string  `json:"files,omitempty"`
	Tags      []string  `json:"tags,omitempty"`
	Weight    float64   `json:"weight"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

// Usable reports whether the asset is still meant to be used.
func (a Asset) Usable() bool { return a.Status != Rejected && a.Status != Archived }

// Check returns an error for an asset that the store would refuse. Its files aren't looked at.
func (a Asset) Check() error {
	_, err := slug.Tags(a.Tags)
	return errors.Join(err, checkText("description", a.Description, a.Kind, a.ReusePolicy), checkRank(a.Weight, a.Status))
}

func checkRank(weight float64, typed string) error {
	return errors.Join(checkWeight(weight),
		checkChoice("status", status(typed, Active), Active, Canonical, Experimental, Rejected, Archived))
}

// Asset returns one asset.
func (s Store) Asset(id, assetID string) (Asset, error) {
	path, err := s.member(id, "asset", assetID)
	if err != nil {
		return Asset{}, err
	}
	a, err := disk.ReadJSON[Asset](path)
	a.ID = assetID
	a.SpaceID = id
	a.Status = status(a.Status, Active)
	for i, file := range a.Files {
		a.Files[i], _ = s.Rel(file)
	}
	return a, err
}

// Assets returns a space's assets: canonical ones first and unusable ones
// last, and otherwise by weight, then the last changed first.
func (s Store) Assets(id string) ([]Asset, error) {
	parent, err := s.path(id, "assets")
	if err != nil {
		return nil, err
	}
	all, err := shelf.ReadAll(s.Home, parent, func(name string) (Asset, error) { return s.Asset(id, name) })
	sorting.Stable(all, func(a, b Asset) int {
		return cmp.Or(b.authority()-a.authority(), cmp.Compare(b.Weight, a.Weight), b.UpdatedAt.Compare(a.UpdatedAt))
	})
	return all, err
}

func (a Asset) authority() int {
	switch {
	case a.Status == Canonical:
		return 1
	case a.Usable():
		return 0
	}
	return -1
}

// AddAsset registers an asset, with its weight as given. Without an id it gets
// a free one from its description.
func (s Store) AddAsset(id string, a Asset) (Asset, error) {
	err := s.change(id, func(Space) error {
		dir, err := s.newMember(id, "asset", a.ID, a.Description)
		if err = errors.Join(err, a.Check()); err != nil {
			return err
		}
		a.ID = filepath.Base(dir)
		a.SpaceID = id
		a.Status = status(a.Status, Active)
		a.CreatedAt = time.Now().UTC()
		a.UpdatedAt = a.CreatedAt
		a.Tags, _ = slug.Tags(a.Tags) // checked above
		files := map[string][]byte{}
		a.Files, err = s.keep(dir, nil, a.Files, files)
		if err != nil {
			return err
		}
		files["asset.json"], err = humanjson.Indent(a)
		if err != nil {
			return err
		}
		return shelf.Put(dir, files)
	})
	return a, err
}

// Weigh sets an asset's weight, and its status unless that is empty.
func (s Store) Weigh(id, assetID string, weight float64, newStatus string) (Asset, error) {
	err := s.change(id, func(Space) error { return s.weigh(id, assetID, weight, newStatus) })
	if err != nil {
		return Asset{}, err
	}
	return s.Asset(id, assetID)
}

func (s Store) weigh(id, assetID string, weight float64, newStatus string) error {
	path, err := s.member(id, "asset", assetID)
	if err = errors.Join(err, checkRank(weight, newStatus)); err != nil {
		return err
	}
	return disk.EditJSON(path, 0o644, func(a *Asset) error {
		a.Weight = weight
		a.Status = status(newStatus, a.Status)
		a.UpdatedAt = time.Now().UTC()
		return nil
	})
}

// keep adds paths to a record's list of stored paths. A file that a clone of
// the project would lack, because it is outside or in a session, goes into
// copies, to be written to the record's folder.
func (s Store) keep(dir string, stored, paths []string, copies map[string][]byte) ([]string, error) {
	for _, path := range paths {
		path = s.Abs(path)
		if _, err := disk.Stat(path, shelf.MaxFile); err != nil {
			return nil, err
		}
		rel, inside := s.Rel(path)
		if !inside || disk.Within(filepath.Join(s.Dir, "sessions"), path) {
			data, err := disk.ReadFile(path, shelf.MaxFile)
			if err != nil {
				return nil, err
			}
			ext := filepath.Ext(path)
			stem := slug.Free(slug.From(strings.TrimSuffix(filepath.Base(path), ext)), func(free string) bool {
				name := filepath.Join("files", free+ext)
				held, ok := copies[name]
				if !ok {
					held, err = os.ReadFile(filepath.Join(dir, name))
					ok = err == nil
				}
				return ok && !bytes.Equal(held, data)
			})
			copies[filepath.Join("files", stem+ext)] = data
			rel, _ = s.Rel(filepath.Join(dir, "files", stem+ext))
		}
		if !slices.Contains(stored, rel) {
			stored = append(stored, rel)
		}
	}
	return stored, nil
}
