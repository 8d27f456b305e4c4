package lettering

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"

	"github.com/rind/rind/internal/base/sorting"
)

// A fontFile is one face in a file. Its coverage and outlines are read only when they are needed.
type fontFile struct {
	path   string
	index  int
	family string
	aspect font.Aspect

	cmap   font.Cmap
	face   *font.Face
	broken bool
}

// SystemFontDirs returns the folders where this system keeps fonts.
func SystemFontDirs() []string {
	var dirs, inHome []string
	switch runtime.GOOS {
	case "windows":
		dirs = []string{filepath.Join(cmp.Or(os.Getenv("WINDIR"), `C:\Windows`), "Fonts")}
		inHome = []string{"AppData/Local/Microsoft/Windows/Fonts"}
	case "darwin":
		dirs = []string{"/System/Library/Fonts", "/Library/Fonts"}
		inHome = []string{"Library/Fonts"}
	default:
		dirs = []string{"/usr/share/fonts", "/usr/local/share/fonts", "/run/current-system/sw/share/X11/fonts"}
		inHome = []string{".local/share/fonts", ".fonts"}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return dirs
	}
	for _, dir := range inHome {
		dirs = append(dirs, filepath.Join(home, dir))
	}
	return dirs
}

// scan lists the faces under dirs that have plain outlines. It reads only their names.
func scan(dirs ...string) []*fontFile {
	var found []*fontFile
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		// A folder that is missing or can't be read has no fonts to offer.
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			isFont := slices.Contains([]string{".ttf", ".otf", ".ttc", ".otc", ".woff"}, strings.ToLower(filepath.Ext(name)))
			if err == nil && isFont {
				found = append(found, describe(filepath.Join(dir, name))...)
			}
			return nil
		})
	}
	return found
}

func describe(path string) []*fontFile {
	var found []*fontFile
	_ = withLoaders(path, func(loaders []*ot.Loader) error { // a damaged font is passed over
		for i, loader := range loaders {
			has := func(table string) bool { return loader.HasTable(ot.MustNewTag(table)) }
			outlines := has("glyf") || has("CFF ") || has("CFF2")
			colour := has("COLR") || has("CBDT") || has("sbix") || has("SVG ")
			about, _ := font.Describe(loader, nil)
			// A last-resort font has a box for every character.
			boxes := strings.Contains(plainName(about.Family), "lastresort")
			if outlines && !colour && !boxes {
				found = append(found, &fontFile{path: path, index: i, family: plainName(about.Family), aspect: about.Aspect})
			}
		}
		return nil
	})
	return found
}

func withLoaders(path string, use func([]*ot.Loader) error) (err error) {
	defer func() {
		// The parser trusts some offsets in the file.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s is damaged: %v", path, fault)
		}
	}()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	loaders, err := ot.NewLoaders(file)
	if err != nil {
		return err
	}
	return use(loaders)
}

func plainName(name string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
}

// faceWith returns the face if it has every one of the runes.
func (f *fontFile) faceWith(runes []rune) *font.Face {
	if f.cmap == nil && !f.broken {
		f.broken = withLoaders(f.path, f.readCoverage) != nil
	}
	if f.broken || !covers(f.cmap, runes) {
		return nil
	}
	if f.face == nil {
		f.broken = withLoaders(f.path, f.readFace) != nil
	}
	return f.face
}

func covers(cmap font.Cmap, runes []rune) bool {
	return !slices.ContainsFunc(runes, func(r rune) bool {
		glyph, ok := cmap.Lookup(r)
		return !ok || glyph == 0
	})
}

func (f *fontFile) readCoverage(loaders []*ot.Loader) error {
	raw, err := loaders[f.index].RawTable(ot.MustNewTag("cmap"))
	if err != nil {
		return err
	}
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return err
	}
	f.cmap, _, err = font.ProcessCmap(table, tables.FPNone)
	return err
}

func (f *fontFile) readFace(loaders []*ot.Loader) error {
	parsed, err := font.NewFont(loaders[f.index])
	if err != nil {
		return err
	}
	f.face = font.NewFace(parsed)
	f.face.SetVariations([]font.Variation{{Tag: ot.MustNewTag("wght"), Value: float32(font.WeightBold)}})
	return nil
}

// rank sorts the best match first. It depends on names and styles, and not on the order in which files were found.
func rank(files []*fontFile, preferred []string) {
	familyRank := func(f *fontFile) int {
		at := slices.Index(preferred, f.family)
		switch {
		case at >= 0:
			return at
		case strings.HasPrefix(f.family, "notosans") && !strings.Contains(f.family, "mono"):
			return len(preferred)
		case strings.Contains(f.family, "sans"):
			return len(preferred) + 1
		}
		return len(preferred) + 2
	}
	sorting.Stable(files, func(a, b *fontFile) int {
		return cmp.Or(
			cmp.Compare(familyRank(a), familyRank(b)),
			cmp.Compare(a.mismatch(), b.mismatch()),
			cmp.Compare(a.family, b.family),
			cmp.Compare(filepath.Base(a.path), filepath.Base(b.path)),
		)
	})
}

// mismatch is how far the face is from the built-in one, which is bold, upright and of normal width.
func (f *fontFile) mismatch() float64 {
	distance := math.Abs(float64(f.aspect.Weight-font.WeightBold)) + 2000*math.Abs(float64(f.aspect.Stretch-font.StretchNormal))
	if f.aspect.Style == font.StyleItalic {
		distance += 1000
	}
	return distance
}
