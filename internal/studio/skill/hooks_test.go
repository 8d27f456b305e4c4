package skill_test

import (
	"fmt"
	"testing"

	"github.com/rind/rind/internal/studio/skill"
)

func TestASkillIsNotUsedWithoutItsGuard(t *testing.T) {
	const guard = "\nhooks:\n  PreToolUse:\n    - matcher: Bash"
	set := setUp(t,
		"skills/guarded/SKILL.md", doc("d"+guard, "Deploy."),
		"skills/sloppy/SKILL.md", doc("d\nargument-hint: [a] [b]"+guard, "Deploy."),
		"skills/tidy/SKILL.md", doc("d\nhooks:\n  Stop:\n    - hooks: [{command: tidy}]", "Write."))
	for _, name := range []string{"guarded", "sloppy"} {
		_, err := set.Compile(t.Context(), name, skill.Options{})
		contains(t, fmt.Sprint(err), "PreToolUse", "settings.hooks")
	}
	contains(t, set.Listing(), "- tidy:", "!guarded", "!sloppy")
	_, problems := set.Native()
	contains(t, fmt.Sprint(problems), "guarded", "sloppy", "tidy is used without its hooks")
}
