// Package xlsx reads the text of an Excel workbook's cells.
package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// maxUnpacked bounds the parts that are read, together. archive/zip fails a
// part that is longer than it claims, so the claims can be trusted.
const maxUnpacked = 32 << 20

// ErrNotWorkbook is the error for an archive of something else.
var ErrNotWorkbook = errors.New("the archive holds no Excel workbook")

// A Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// A Workbook is an open .xlsx file.
type Workbook struct {
	Sheets []Sheet

	archive *zip.Reader
	room    int64
	shared  []richText
	styles  styles
	// from1904 is the calendar of old Macs.
	from1904 bool
}

// Open reads a workbook's list of sheets, and what the sheets share.
func Open(data []byte) (*Workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	w := &Workbook{archive: archive, room: maxUnpacked}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	err = w.decode("xl/workbook.xml", &book)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotWorkbook
	} else if err != nil {
		return nil, err
	}
	parts, err := w.readLinks()
	if err != nil {
		return nil, err
	}
	w.from1904 = book.Properties.From1904
	for _, sheet := range book.Sheets {
		w.Sheets = append(w.Sheets, Sheet{Name: sheet.Name, Hidden: cmp.Or(sheet.State, "visible") != "visible", part: parts[sheet.Link]})
	}
	return w, nil
}

// readLinks loads the shared strings and the styles, and returns every linked part by its id.
func (w *Workbook) readLinks() (map[string]string, error) {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := w.decode("xl/_rels/workbook.xml.rels", &links)
	if err != nil {
		return nil, err
	}
	var shared struct {
		All []richText `xml:"si"`
	}
	parts := map[string]string{}
	for _, link := range links.All {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		parts[link.ID] = part
		switch path.Base(link.Type) {
		case "sharedStrings":
			err = w.decode(part, &shared)
		case "styles":
			err = w.decode(part, &w.styles)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // some writers link to parts that they leave out
			return nil, err
		}
	}
	w.shared = shared.All
	return parts, nil
}

// open charges a part to the room that is left, before any of it is unpacked.
func (w *Workbook) open(part string) (fs.File, error) {
	info, err := fs.Stat(w.archive, part)
	if err != nil {
		return nil, err
	}
	if info.Size() < 0 || info.Size() > w.room {
		return nil, fmt.Errorf("it unpacks to over %d MB", maxUnpacked>>20)
	}
	w.room -= info.Size()
	return w.archive.Open(part)
}

func (w *Workbook) decode(part string, into any) error {
	file, err := w.open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return xml.NewDecoder(file).Decode(into)
}
