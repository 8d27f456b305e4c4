package cli

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/space"
)

// recordIDs lists the ids of some of the records of the space named first.
func recordIDs[T any](records func(space.Store, string) ([]T, error), id func(T) string) func(studio, []string) []string {
	return func(s studio, args []string) (ids []string) {
		all, _ := records(s.spaces(), args[0]) // completion has nowhere to report
		for _, record := range all {
			ids = append(ids, id(record))
		}
		return ids
	}
}

func (e *env) completeMemory() cobra.CompletionFunc {
	return e.completeFrom(spaceIDs, recordIDs(space.Store.Memory, func(m space.MemoryItem) string { return m.ID }))
}

// completeFlag completes a flag from the space that is already named.
func (e *env) completeFlag(cmd *cobra.Command, flag string, ids func(studio, []string) []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return e.completeFrom(func(studio, []string) []string { return nil }, ids)(cmd, args[:min(len(args), 1)], typed)
	})
}

func episodeIDs() func(studio, []string) []string {
	return recordIDs(space.Store.Episodes, func(ep space.Episode) string { return ep.ID })
}

func (e *env) activateCommand() *cobra.Command {
	var d space.Decision
	cmd := e.onSpace("activate ID DECISION...", "Make a draft active, with the decision that founds it",
		"One stall a post, in ink and wash", cobra.MinimumNArgs(2),
		func(s studio, id string, rest []string) error {
			d.Decision = strings.Join(rest, " ")
			_, made, err := s.spaces().Activate(id, d)
			return e.done(err, "Activated space %s with decision %s", id, made.ID)
		})
	cmd.Flags().StringVar(&d.Reason, "reason", "", "`WHY` it was decided")
	cmd.Flags().Float64Var(&d.Weight, "weight", 1, "how much it matters, as a `NUMBER`")
	return cmd
}

func (e *env) decisionCommand() *cobra.Command {
	var d space.Decision
	cmd := e.onSpace("decision ID TEXT...", "Record a lasting rule, or replace one",
		"Mei always wears a red apron --target mei", cobra.MinimumNArgs(2),
		func(s studio, id string, rest []string) error {
			d.Decision = strings.Join(rest, " ")
			made, err := s.spaces().Decide(id, d)
			return e.done(err, "Recorded decision %s", made.ID)
		})
	cmd.Long = cmd.Short + `.

Every rule goes into image prompts, unless its scope is writing, caption, voice,
story or schedule. One about a character or reference goes only into pictures
that have them.`
	set := cmd.Flags()
	set.StringVar(&d.Scope, "scope", "", "the `KIND` of thing it is about, such as character (default space)")
	set.StringVar(&d.Target, "target", "", "`WHAT` it is about, such as a character's slug")
	set.StringVar(&d.Reason, "reason", "", "`WHY` it was decided")
	set.Float64Var(&d.Weight, "weight", 0, "how much it matters, as a `NUMBER` (default 1)")
	set.StringVar(&d.Supersedes, "supersedes", "", "end the decision `ID`, and take its scope, target and weight")
	e.completeFlag(cmd, "supersedes", recordIDs(
		func(s space.Store, id string) ([]space.Decision, error) { return s.ActiveDecisions(id) },
		func(d space.Decision) string { return d.ID }))
	return cmd
}

func (e *env) feedbackCommand() *cobra.Command {
	var f space.Feedback
	cmd := e.onSpace("feedback ID SIGNAL...", "Record how the work was received",
		`too dark --recommendation "Light the faces"`, cobra.MinimumNArgs(2),
		func(s studio, id string, rest []string) error {
			f.Signal = strings.Join(rest, " ")
			made, err := s.spaces().AddFeedback(id, f)
			return e.done(err, "Recorded feedback %s", made.ID)
		})
	set := cmd.Flags()
	set.StringVar(&f.EpisodeID, "episode", "", "the episode `ID` that it is about")
	set.StringVar(&f.Source, "source", "user", "`WHO` gave it")
	set.StringVar(&f.Evidence, "evidence", "", "`TEXT` on what shows it")
	set.StringVar(&f.Recommendation, "recommendation", "", "`TEXT` on what to do next time")
	e.completeFlag(cmd, "episode", episodeIDs())
	return cmd
}

func (e *env) memoryCommand() *cobra.Command {
	var m space.MemoryItem
	cmd := e.onSpace("memory ID TEXT...", "Note something that isn't a rule yet",
		"Rainy scenes do best --kind pattern", cobra.MinimumNArgs(2),
		func(s studio, id string, rest []string) error {
			m.Content = strings.Join(rest, " ")
			made, err := s.spaces().Remember(id, m)
			return e.done(err, "Recorded memory item %s", made.ID)
		})
	set := cmd.Flags()
	set.StringVar(&m.ID, "id", "", "the item's `ID` (default: from the time)")
	set.StringVar(&m.Kind, "kind", "", "`observation`, pattern, preference, risk or open_question")
	set.StringVar(&m.Scope, "scope", "", "the `KIND` of thing it is about")
	set.StringVar(&m.Target, "target", "", "`WHAT` it is about")
	set.StringVar(&m.Source, "source", "user", "`WHO` noticed it")
	set.Float64Var(&m.Weight, "weight", 0.5, "how much it matters, as a `NUMBER`")
	set.StringVar(&m.Status, "status", "", "`provisional`, active, promoted or rejected")
	return cmd
}

func (e *env) promoteCommand() *cobra.Command {
	var d space.Decision
	cmd := e.onSpace("promote ID MEMORY-ID [DECISION...]", "Make a memory item a decision, in its own words or yours",
		"rain Every third post is in the rain", cobra.MinimumNArgs(2),
		func(s studio, id string, rest []string) error {
			d.Decision = strings.Join(rest[1:], " ")
			made, err := s.spaces().Promote(id, rest[0], d)
			return e.done(err, "Promoted memory item %s to decision %s", rest[0], made.ID)
		})
	cmd.ValidArgsFunction = e.completeMemory()
	cmd.Flags().StringVar(&d.Reason, "reason", "", "`WHY` it was decided")
	cmd.Flags().StringVar(&d.Target, "target", "", "`WHAT` it is about (default: the item)")
	return cmd
}

func (e *env) rejectCommand() *cobra.Command {
	cmd := e.onSpace("reject ID MEMORY-ID", "Stop sending a memory item to the model", "rain", cobra.ExactArgs(2),
		func(s studio, id string, rest []string) error {
			return e.done(s.spaces().Reject(id, rest[0]), "Rejected memory item %s", rest[0])
		})
	cmd.ValidArgsFunction = e.completeMemory()
	return cmd
}

// projectFiles reads typed paths from the working folder or, as OpenMelon's are often written, from the root.
func (e *env) projectFiles(s studio, typed []string) (paths []string) {
	for _, name := range typed {
		path, err := filepath.Abs(e.path(name))
		if dir, linkErr := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && linkErr == nil {
			path = filepath.Join(dir, filepath.Base(path)) // the root's links are resolved too
		}
		if fromRoot := s.home.Abs(name); !disk.Exists(path) && disk.Exists(fromRoot) {
			path = fromRoot
		}
		paths = append(paths, path)
	}
	return paths
}

func (e *env) episodeCommand() *cobra.Command {
	var ep space.Episode
	var update bool
	cmd := e.onSpace("episode ID TOPIC...", "Add an episode, or change one", `Stinky tofu --shot "The queue" --shot "Mei at the wok"
  rind space episode night-market --update --id stinky-tofu --status published --output cover.png`, cobra.MinimumNArgs(1),
		func(s studio, id string, rest []string) error {
			ep.Topic = strings.Join(rest, " ")
			ep.Outputs = e.projectFiles(s, ep.Outputs)
			switch {
			case update && ep.ID == "":
				return usagef("--update needs the episode's --id")
			case update:
				_, err := s.spaces().UpdateEpisode(id, ep)
				return e.done(err, "Updated episode %s", ep.ID)
			case len(rest) == 0:
				return usagef("a new episode needs a topic")
			}
			made, err := s.spaces().AddEpisode(id, ep)
			return e.done(err, "Created episode %s", made.ID)
		})
	set := cmd.Flags()
	set.StringVar(&ep.ID, "id", "", "the episode's `ID` (default: from the topic)")
	set.StringVar(&ep.Title, "title", "", "its `TITLE`")
	set.StringVar(&ep.Summary, "summary", "", "`TEXT` on what happened, for later episodes to follow on from")
	set.StringVar(&ep.Status, "status", "", "its `STATUS`, such as published (default draft)")
	set.StringVar(&ep.Brief, "brief", "", "`TEXT` on what to make")
	set.StringArrayVar(&ep.Shots, "shot", nil, "`TEXT` on one picture to make; repeatable, and replaces the list")
	set.StringArrayVar(&ep.Outputs, "output", nil, "add a finished `FILE`; repeatable")
	set.BoolVar(&update, "update", false, "change what is passed in the episode --id")
	e.completeFlag(cmd, "id", episodeIDs())
	return cmd
}

const assetStatuses = "`active`, canonical, experimental, rejected or archived"

func (e *env) assetCommand() *cobra.Command {
	var a space.Asset
	cmd := e.onSpace("asset ID DESCRIPTION...", "Register something for episodes to reuse",
		"The lantern arch --file arch.png --status canonical", cobra.MinimumNArgs(2),
		func(s studio, id string, rest []string) error {
			a.Description = strings.Join(rest, " ")
			a.Files = e.projectFiles(s, a.Files)
			made, err := s.spaces().AddAsset(id, a)
			return e.done(err, "Registered asset %s", made.ID)
		})
	set := cmd.Flags()
	set.StringVar(&a.ID, "id", "", "the asset's `ID` (default: from the description)")
	set.StringVar(&a.Kind, "kind", "", "its `KIND`, such as background")
	set.StringVar(&a.Status, "status", "", assetStatuses)
	set.StringVar(&a.ReusePolicy, "reuse", "", "`TEXT` on when to use it")
	set.Float64Var(&a.Weight, "weight", 1, "how much to prefer it, as a `NUMBER`")
	set.StringArrayVar(&a.Files, "file", nil, "a `FILE` of it; repeatable")
	set.StringArrayVar(&a.Tags, "tag", nil, "a `TAG`; repeatable, up to 10")
	return cmd
}

func (e *env) assetWeightCommand() *cobra.Command {
	var status string
	cmd := e.onSpace("asset-weight ID ASSET WEIGHT", "Change an asset's weight and status",
		"the-lantern-arch 0 --status archived", cobra.ExactArgs(3),
		func(s studio, id string, rest []string) error {
			weight, err := strconv.ParseFloat(rest[1], 64)
			if err != nil {
				return usagef("the weight %q must be a number, such as 1.5", rest[1])
			}
			a, err := s.spaces().Weigh(id, rest[0], weight, status)
			return e.done(err, "Updated asset %s: weight %v, %s", a.ID, a.Weight, a.Status)
		})
	cmd.ValidArgsFunction = e.completeFrom(spaceIDs, recordIDs(space.Store.Assets, func(a space.Asset) string { return a.ID }))
	cmd.Flags().StringVar(&status, "status", "", assetStatuses)
	return cmd
}
