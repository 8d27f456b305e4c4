package cli

import (
	"fmt"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/plaintext"
)

// withProgress is [env.withoutModel] for slow work, whose progress goes to stderr in whole lines.
func (e *env) withProgress(o *app.Options) {
	e.withoutModel(o)
	o.Progress = func(text string) { fmt.Fprint(e.err, plaintext.Clean(text)) }
}
