package pages

import (
	"bytes"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"strings"
	"unicode/utf16"
)

// pointsPerPixel prints a page at 144 pixels an inch.
const pointsPerPixel = 0.5

// PDF binds pages, each as a JPEG at its own size. The file has no dates, so the same pages give the same bytes.
func PDF(pages []Page, title string) ([]byte, error) {
	if len(pages) == 0 {
		return nil, errors.New("a PDF needs at least one page")
	}
	photos := make([]bytes.Buffer, len(pages))
	sizes := make([]Size, len(pages))
	err := sideBySide(len(pages), func(i int) error {
		m, err := png.Decode(bytes.NewReader(pages[i].PNG))
		if err != nil {
			return fmt.Errorf("read page %d for the PDF: %w", i+1, err)
		}
		sizes[i] = Size{m.Bounds().Dx(), m.Bounds().Dy()}
		return jpeg.Encode(&photos[i], m, &jpeg.Options{Quality: 93})
	})
	if err != nil {
		return nil, err
	}
	// Three objects come first, and then three for each page: itself, what it draws, and its image.
	pageObject := func(i int) int { return 4 + 3*i }
	var kids strings.Builder
	for i := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", pageObject(i))
	}
	var file pdfFile
	file.WriteString("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
	file.object("/Type /Catalog /Pages 2 0 R", nil)
	file.object(fmt.Sprintf("/Type /Pages /Count %d /Kids [%s]", len(pages), &kids), nil)
	file.object(fmt.Sprintf("/Title %s /Producer (rind)", pdfText(title)), nil)
	for i, size := range sizes {
		width := float64(size.Width) * pointsPerPixel
		height := float64(size.Height) * pointsPerPixel
		const page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 %g %g] /Contents %d 0 R /Resources << /XObject << /Art %d 0 R >> >>"
		const art = "/Type /XObject /Subtype /Image /Width %d /Height %d /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode"
		file.object(fmt.Sprintf(page, width, height, pageObject(i)+1, pageObject(i)+2), nil)
		file.object("", fmt.Appendf(nil, "%g 0 0 %g 0 0 cm /Art Do", width, height))
		file.object(fmt.Sprintf(art, size.Width, size.Height), photos[i].Bytes())
	}
	return file.finish(), nil
}

func pdfText(text string) string {
	var hex strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&hex, "%04X", unit)
	}
	return "<FEFF" + hex.String() + ">"
}

// A pdfFile numbers its objects from 1, in the order in which they are added.
type pdfFile struct {
	bytes.Buffer
	offsets []int
}

func (f *pdfFile) object(entries string, stream []byte) {
	f.offsets = append(f.offsets, f.Len())
	if stream == nil {
		fmt.Fprintf(f, "%d 0 obj\n<< %s >>\nendobj\n", len(f.offsets), entries)
		return
	}
	fmt.Fprintf(f, "%d 0 obj\n<< %s /Length %d >>\nstream\n%s\nendstream\nendobj\n", len(f.offsets), entries, len(stream), stream)
}

func (f *pdfFile) finish() []byte {
	table := f.Len()
	fmt.Fprintf(f, "xref\n0 %d\n0000000000 65535 f \n", len(f.offsets)+1)
	for _, offset := range f.offsets {
		fmt.Fprintf(f, "%010d 00000 n \n", offset)
	}
	fmt.Fprintf(f, "trailer\n<< /Size %d /Root 1 0 R /Info 3 0 R >>\nstartxref\n%d\n%%%%EOF\n", len(f.offsets)+1, table)
	return f.Bytes()
}
