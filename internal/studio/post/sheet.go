package post

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
)

//go:embed sheet.css
var sheetStyle string

// A markup is a page in the making. Every value that it is given stays text.
type markup struct{ bytes.Buffer }

func (m *markup) add(format string, values ...any) {
	for i, value := range values {
		values[i] = html.EscapeString(plaintext.Clean(fmt.Sprint(value)))
	}
	fmt.Fprintf(m, format+"\n", values...)
}

// sheet returns index.html: the post as a phone shows it, and how it was made.
func (p *post) sheet(withPDF bool) []byte {
	var m markup
	m.add(`<!doctype html>`)
	m.add(`<html lang="%s">`, p.series.Language)
	m.add(`<meta charset="utf-8">`)
	m.add(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; ` +
		`media-src 'self' file:; style-src 'unsafe-inline'">`)
	m.add(`<title>%s</title>`, p.title)
	m.WriteString("<style>\n" + strings.ReplaceAll(sheetStyle, "\r\n", "\n") + "</style>\n")
	p.addHeader(&m, withPDF)
	if p.video != nil {
		m.add(`<figure><video src="%s" poster="%s" controls playsinline preload="none"></video></figure>`, videoName, coverName)
	}
	m.add(`<main class="%s">`, p.layout)
	for _, page := range p.pages {
		m.add(`<figure><a href="%s"><img src="%[1]s" width="%s" height="%s" alt="%s"></a></figure>`,
			page.name, page.Size.Width, page.Size.Height, page.alt)
	}
	m.add(`</main>`)
	if p.caption != "" {
		m.add(`<section><h2>Caption</h2><p class="copy" dir="auto">%s</p></section>`, p.caption)
	}
	m.add(`<section><h2>Alt text</h2>`)
	for _, page := range p.pages {
		m.add(`<details><summary>%s</summary><p class="copy" dir="auto">%s</p></details>`, page.name, page.alt)
	}
	m.add(`</section>`)
	m.add(`<section><h2>How it was made</h2>`)
	for _, t := range pictured(p.takes) {
		t.addRecord(&m)
	}
	if p.video != nil {
		p.video.addRecord(&m)
	}
	m.add(`</section>`)
	return m.Bytes()
}

func (p *post) addHeader(m *markup, withPDF bool) {
	series := cmp.Or(p.series.Name, p.series.ID)
	if p.episode.Number > 0 {
		series += fmt.Sprint(" · No. ", p.episode.Number)
	}
	m.add(`<header><p class="series" dir="auto">%s</p><h1 dir="auto">%s</h1>`, series, p.title)
	m.add(`<p>%s`, plaintext.Count(len(p.pages), "page"))
	if len(p.pages) > 0 {
		m.add(`· %s × %s`, p.pages[0].Size.Width, p.pages[0].Size.Height)
	}
	if p.video != nil {
		m.add(`· <a href="%s">video</a>, %s s`, videoName, math.Round(p.video.seconds))
	}
	if withPDF {
		m.add(`· <a href="%s">PDF</a>`, pdfName)
	}
	m.add(`</p></header>`)
}

func (t take) addRecord(m *markup) {
	origin := "your own picture"
	facts := [][2]string{{"File", t.path}, {"SHA-256", t.sum}}
	if record := t.kept.Provenance; record != nil && record.Model != "" {
		origin = "drawn by " + record.ModelName()
		if record.Outputs[0].SHA256 != t.sum {
			origin += ", and changed since"
		}
		facts = append(facts, [][2]string{
			{"Drawn", record.CreatedAt.UTC().Format("2006-01-02 15:04 UTC")}, {"Cost", caption.Cost(record.Cost, 0)},
			{"Skill", record.Skill}, {"Characters", strings.Join(record.Characters, ", ")},
			{"References", strings.Join(record.References, ", ")},
		}...)
		for _, in := range record.Inputs {
			facts = append(facts, [2]string{"Drawn from", in.Path})
		}
	} else if record == nil && t.kept.Slug != "" {
		origin = "saved without a record"
	}
	m.add(`<details><summary>%s <span>%s</span></summary><dl>`, t.shot.ID, origin)
	for _, fact := range append(facts, [2]string{"Prompt", t.kept.Prompt}) {
		if fact[1] != "" {
			m.add(`<dt>%s</dt><dd dir="auto">%s</dd>`, fact[0], fact[1])
		}
	}
	m.add(`</dl></details>`)
}

func (v *keptVideo) addRecord(m *markup) {
	m.add(`<details><summary>video <span>%s</span></summary><dl>`, v.Ref())
	for _, source := range v.Provenance.Sources {
		m.add(`<dt>%s %s</dt><dd dir="auto">%s</dd>`, source.Shot, source.Role, cmp.Or(source.Artifact, source.Path))
	}
	m.add(`</dl></details>`)
}
