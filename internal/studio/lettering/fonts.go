package lettering

import (
	"bytes"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
)

//go:embed font/ComicNeue-Bold.otf
var builtInFont []byte

// fonts finds a face for some characters: the chosen font, the built-in one, the project's, and then the system's.
type fonts struct {
	first      []*font.Face
	project    []*fontFile
	systemDirs []string
	system     []*fontFile
	scanned    bool
	ranked     map[string][]*fontFile // by language
}

func openFonts(o Options) (*fonts, error) {
	builtIn, err := font.ParseTTF(bytes.NewReader(builtInFont))
	if err != nil {
		return nil, fmt.Errorf("read the built-in font: %w", err)
	}
	f := &fonts{first: []*font.Face{builtIn}, project: scan(o.FontsDir), systemDirs: o.SystemDirs, ranked: map[string][]*fontFile{}}
	name := plainName(o.Font)
	if name == "" || name == "comicneue" {
		return f, nil
	}
	face := named(f.project, name)
	if face == nil {
		face = named(f.installed(), name)
	}
	if face == nil {
		return nil, fmt.Errorf("the font %q was not found, or can't be read; install it, or put its file in .rind/fonts", o.Font)
	}
	f.first = []*font.Face{face, builtIn}
	return f, nil
}

// named finds a font by its family, or by its file's name with or without the extension.
func named(files []*fontFile, name string) *font.Face {
	files = slices.Clone(files)
	rank(files, []string{name})
	for _, file := range files {
		base := plainName(filepath.Base(file.path))
		matches := name == file.family || name == base || name == strings.TrimSuffix(base, filepath.Ext(base))
		if matches && file.faceWith(nil) != nil {
			return file.face
		}
	}
	return nil
}

func (f *fonts) installed() []*fontFile {
	if !f.scanned {
		f.system = scan(f.systemDirs...)
		f.scanned = true
	}
	return f.system
}

// find returns the best face that has all the runes, or nil.
func (f *fonts) find(runes []rune, lang string) *font.Face {
	for _, face := range f.first {
		if covers(face.Cmap, runes) {
			return face
		}
	}
	if f.ranked[lang] == nil {
		project := slices.Clone(f.project)
		system := slices.Clone(f.installed())
		rank(project, preferredFamilies(lang))
		rank(system, preferredFamilies(lang))
		f.ranked[lang] = append(project, system...)
	}
	for _, file := range f.ranked[lang] {
		face := file.faceWith(runes)
		if face != nil {
			return face
		}
	}
	return nil
}

// preferredFamilies lists the usual sans-serif fonts of Linux, macOS and Windows, with the language's own Han forms first.
func preferredFamilies(lang string) []string {
	const (
		simplified  = "notosanscjksc notosanssc sourcehansanssc pingfangsc hiraginosansgb microsoftyahei heitisc "
		traditional = "notosanscjktc notosanstc sourcehansanstc pingfangtc microsoftjhenghei heititc "
		hongKong    = "notosanscjkhk notosanshk pingfanghk "
		japanese    = "notosanscjkjp notosansjp sourcehansans hiraginosans yugothic meiryo "
		korean      = "notosanscjkkr notosanskr sourcehansansk applesdgothicneo malgungothic "
		general     = "notosans notosansarabic notosanshebrew segoeui arial "
	)
	order := general + simplified + traditional + japanese + korean
	switch lang {
	case "zh-hans":
		order = simplified + order
	case "zh-hant":
		order = traditional + order
	case "zh-hk":
		order = hongKong + traditional + order
	case "ja":
		order = japanese + order
	case "ko":
		order = korean + order
	}
	return strings.Fields(order + "dejavusans")
}

func missingGlyph(r rune) error {
	advice := "a font that has it (the Noto fonts cover most scripts: fonts-noto-core on Debian and Ubuntu)"
	switch {
	case isCJK(r):
		advice = "Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu)"
	case unicode.Is(unicode.So, r) || r >= 0x1f000 && r <= 0x1faff:
		advice = "the black-and-white Noto Emoji or Symbola (colour emoji can't be drawn)"
	}
	return fmt.Errorf("no font has %q (%U); remove it, or install %s, or put such a font in .rind/fonts", r, r, advice)
}
