package artifact

import (
	"fmt"
	"html"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// The policy is a second line of defence: the page runs and fetches nothing.
const sheetHead = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; }
main { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(16rem, 100%), 1fr)); }
figure { margin: 0; }
img { display: block; width: 100%; aspect-ratio: 1; object-fit: contain; background: #8882; border-radius: 6px; }
figcaption { margin-top: .5rem; font-size: .85rem; }
figcaption span, summary { opacity: .75; }
summary { cursor: pointer; }
p { white-space: pre-wrap; }
.caption { max-width: 40rem; margin-bottom: 2rem; padding: 1rem; background: #8882; border-radius: 6px; user-select: all; }
</style>
`

func contactSheet(post Post) string {
	text := func(s string) string { return html.EscapeString(plaintext.Clean(s)) }
	var page strings.Builder
	fmt.Fprintf(&page, "%s<title>%s</title>\n<h1 dir=\"auto\">%[2]s</h1>\n", sheetHead, text(post.Title))
	if post.Caption != "" {
		fmt.Fprintf(&page, "<p class=\"caption\" dir=\"auto\">%s</p>\n", text(post.Caption))
	}
	page.WriteString("<main>\n")
	for _, p := range post.pictures {
		alt, _, _ := strings.Cut(p.about.Prompt, "\n")
		fmt.Fprintf(&page, "<figure><a href=\"%s\"><img src=\"%[1]s\" alt=\"%s\"></a>\n<figcaption>%[1]s",
			text(p.name), text(plaintext.Line(alt, 200)))
		if record := p.about.Provenance; record != nil && record.Model != "" {
			fmt.Fprintf(&page, "<br><span>%s</span>", text(record.ModelName()))
		}
		if p.about.Prompt != "" {
			fmt.Fprintf(&page, "<details><summary>Prompt</summary><p dir=\"auto\">%s</p></details>", text(p.about.Prompt))
		}
		page.WriteString("</figcaption></figure>\n")
	}
	return page.String() + "</main>\n"
}
