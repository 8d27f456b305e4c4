package checkpoint_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

// A game plays random moves on a project, and knows what each undo, redo and rewind must leave.
// Turns may change anything but "mine" and the last line of "shared", which the user edits between calls.
type game struct {
	project
	random *rand.Rand
	count  int
	// mine is the user's latest text.
	mine   string
	played []playedTurn
	undone [][]playedTurn
}

type playedTurn struct {
	id            string
	before, after treetest.Files
}

func TestRandomSequencesComeBackByteForByte(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := &game{random: rand.New(rand.NewPCG(seed, 13)), mine: "user 0"}
			g.project = open(t, treetest.Files{
				"a": "\xff\x00\r\n", "b": "one\r\ntwo", "d/a": "", "d/e/b": "deep\n", "mine": g.mine, "shared": "turn 0\n-\n" + g.mine,
			})
			if seed%2 == 0 {
				g.commitAll()
			}
			g.shell("echo uncommitted >> b; chmod 640 a")
			g.play(30)
		})
	}
}

func (g *game) play(moves int) {
	for range moves {
		switch roll := g.random.IntN(10); {
		case roll < 5:
			g.turn()
		case roll == 5:
			g.userEdit()
		case roll == 6 && len(g.played) > 0:
			g.undo("!refused")
			g.tookBack(1)
		case roll == 7 && len(g.played) > 0:
			g.rewind(1 + g.random.IntN(len(g.played)))
		case len(g.undone) > 0:
			g.redoNewest()
		}
	}
	if len(g.played) > 0 {
		g.rewind(len(g.played))
	}
	g.undo("Nothing to undo")
}

// state is the tree, with links' targets, and with the user's latest text checked and masked.
func (g *game) state() treetest.Files {
	g.t.Helper()
	state := g.Snapshot()
	for name := range state {
		target, _ := os.Readlink(g.Path(name))
		state[name] += target
	}
	for _, name := range []string{"mine", "shared"} {
		rest, found := strings.CutSuffix(state[name], g.mine)
		if !found {
			g.t.Fatalf("%s has lost the user's edit %q: %q", name, g.mine, state[name])
		}
		state[name] = rest
	}
	return state
}

func (g *game) expect(want treetest.Files) {
	g.t.Helper()
	if got := g.state(); !maps.Equal(got, want) {
		g.t.Fatalf("the tree is\n%q, want\n%q", got, want)
	}
}

func (g *game) next() int {
	g.count++
	return g.count
}

func (g *game) userEdit() {
	shared, err := os.ReadFile(g.Path("shared"))
	g.Must(err)
	rest := strings.TrimSuffix(string(shared), g.mine)
	g.mine = fmt.Sprint("user ", g.next())
	g.Write("mine", g.mine)
	g.Write("shared", rest+g.mine)
}

func (g *game) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *game) name() string { return g.pick("a", "b", "c", "d", "d/a", "d/e", "d/e/b", "f/g") }

func (g *game) turn() {
	turn := playedTurn{id: fmt.Sprint("turn ", g.next()), before: g.state()}
	for range 1 + g.random.IntN(4) {
		switch g.random.IntN(8) {
		case 0:
			g.userEdit()
		case 1:
			g.change(turn.id, "shared", fmt.Sprintf("turn %d\n-\n%s", g.next(), g.mine))
		case 2:
			g.toolEdit(turn.id)
		case 3:
			command := g.command()
			_, kill := g.victim("watch", turn.id, command)
			g.shell(command)
			kill()
			g.recover()
		default:
			g.run(turn.id, g.command())
		}
	}
	turn.after = g.state()
	if !maps.Equal(turn.before, turn.after) {
		g.played = append(g.played, turn)
		g.undone = nil
	}
}

func (g *game) toolEdit(turn string) {
	name := g.pick("a", "b", "c", "tool/made/this")
	if info, err := os.Lstat(g.Path(name)); err != nil || info.Mode().IsRegular() && info.Mode()&0o200 != 0 {
		g.change(turn, name, fmt.Sprintln("written", g.next()))
	}
}

// command may well fail, as when a name is missing.
func (g *game) command() string {
	command := g.pick(
		"echo $n >> $x", "echo $n > $x", "rm -rf $x", "mv -f $x $y", "cp -R $x $y", "mkdir -p $x", "rm -rf $x; mkdir -p $x/$y",
		"rm -rf $x; echo $n > $x", "chmod 700 $x", "chmod 751 $x", "test -f $x && chmod 400 $x", "rm -rf $x; ln -s /nowhere/$n $x",
		`sed "1s/.*/turn $n/" shared > new && cat new > shared; rm new`, "test -d .git && git add -A && git commit -qm $n",
	)
	return fmt.Sprintf("n=%d x=%s y=%s; %s; true", g.next(), g.name(), g.name(), command)
}

func (g *game) tookBack(count int) {
	g.t.Helper()
	first := len(g.played) - count
	g.expect(g.played[first].before)
	g.undone = append(g.undone, g.played[first:])
	g.played = g.played[:first:first]
}

func (g *game) moment() time.Duration { return time.Duration(g.random.IntN(2000)) * time.Microsecond }

func (g *game) rewind(count int) {
	g.t.Helper()
	var ids []string
	for _, turn := range g.played[len(g.played)-count:] {
		ids = append(ids, turn.id)
	}
	comeToNothing := maps.Equal(g.state(), g.played[len(g.played)-count].before)
	if g.random.IntN(2) == 0 {
		g.killMidway(g.moment(), append([]string{"rewind"}, ids...)...)
		g.recover()
	} else {
		report, err := g.store().Rewind(ids)
		g.Must(err)
		treetest.Holds(g.t, report.String(), "!refused")
	}
	g.tookBack(count)
	if comeToNothing {
		g.undone = nil // redo passes over such a rewind
	}
	changes, err := g.store().Changes(ids)
	g.Must(err)
	expectFiles(g.t, changes)
}

func (g *game) redoNewest() {
	g.t.Helper()
	if g.random.IntN(2) == 0 {
		g.killMidway(g.moment(), "redo")
		g.recover()
	} else {
		g.redo("!refused")
	}
	last := len(g.undone) - 1
	g.played = append(g.played, g.undone[last]...)
	g.undone = g.undone[:last]
	g.expect(g.played[len(g.played)-1].after)
}

// expectFiles takes lines such as "renamed b from a +1 -0".
func expectFiles(t *testing.T, changes checkpoint.Changes, want ...string) {
	t.Helper()
	var got []string
	for _, file := range changes.Files {
		if file.From != "" {
			file.Path += " from " + file.From
		}
		got = append(got, fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, file.Added, file.Removed))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Fatalf("the changes are %q, want %q; left out: %q", got, want, changes.LeftOut)
	}
}
