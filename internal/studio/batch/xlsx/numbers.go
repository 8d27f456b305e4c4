package xlsx

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

type styles struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Cells []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// code returns the letters of a style's number format. A built-in format has
// only a number, and gets a code of its kind; those from 27 to 58 are East Asian.
func (s styles) code(style int) string {
	if style < 0 || style >= len(s.Cells) {
		return ""
	}
	id := s.Cells[style].Format
	for _, format := range s.Formats {
		if format.ID == id {
			return withoutLiterals(strings.ToLower(format.Code))
		}
	}
	switch {
	case id == 9 || id == 10:
		return "0%"
	case 18 <= id && id <= 21, 32 <= id && id <= 35, 45 <= id && id <= 47:
		return "h:mm"
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return "yyyy-mm-dd"
	}
	return ""
}

// withoutLiterals drops what a format only prints: "text", [Red] and \x.
func withoutLiterals(code string) string {
	var kept strings.Builder
	var closer rune
	escaped := false
	for _, r := range code {
		switch {
		case escaped:
			escaped = false
		case r == closer:
			closer = 0
		case closer != 0:
		case r == '"':
			closer = '"'
		case r == '[':
			closer = ']'
		case r == '\\':
			escaped = true
		default:
			kept.WriteRune(r)
		}
	}
	return kept.String()
}

// formatNumber spells a number, a date or a time in one plain way, whatever the sheet's locale.
func formatNumber(stored, code string, from1904 bool) string {
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case strings.Contains(code, "%"):
		return decimal(number*100) + "%"
	case strings.ContainsAny(code, "yd"):
		return date(number, from1904)
	case strings.ContainsAny(code, "hs"):
		return clock(number)
	}
	return decimal(number)
}

// decimal keeps the 15 digits that a spreadsheet shows, so 0.1 isn't 0.10000000000000001.
func decimal(number float64) string { return strconv.FormatFloat(number, 'g', 15, 64) }

func date(days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	moment := time.Unix(epoch.Unix()+seconds(days), 0).UTC()
	return strings.TrimSuffix(moment.Format("2006-01-02 15:04"), " 00:00")
}

// clock also gives back the ratio 9:16, which a spreadsheet takes for a time.
func clock(days float64) string {
	total := seconds(days)
	return strings.TrimSuffix(fmt.Sprintf("%d:%02d:%02d", total/3600, total/60%60, total%60), ":00")
}

func seconds(days float64) int64 { return int64(math.Round(days * 24 * 60 * 60)) }
