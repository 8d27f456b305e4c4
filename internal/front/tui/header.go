package tui

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
)

func drawHeader(t *terminal, status control.Status) string {
	var demo string
	if status.Demo {
		demo = " " + caption.Demo + " "
		if t.width < 100 {
			demo = " DEMO: scripted "
		}
		demo = (t.Warn + t.Bold + t.Reverse).Paint(demo)
	}
	brand := " " + (t.Accent + t.Bold + t.Reverse).Paint(" rind ") + " "
	project := t.Bold.Paint(plaintext.Line(cmp.Or(status.Project, filepath.Base(status.Root)), 32))
	model, image := plaintext.Line(cmp.Or(status.Model, "no model"), 200), plaintext.Line(status.ImageModel, 200)
	line := func() string {
		text := brand + project + t.Muted.Paint("  ·  ") + model
		if image != "" {
			text += t.Muted.Paint("  ·  image ") + image
		}
		return text
	}
	if t.Width(line()+demo) >= t.width-1 {
		model, image = model[strings.IndexByte(model, ':')+1:], image[strings.IndexByte(image, ':')+1:]
	}
	return t.Spread(line(), demo, t.width-1)
}
