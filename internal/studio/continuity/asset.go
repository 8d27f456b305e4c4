package continuity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/ondemand"
)

func (s Studio) assetTools() []agent.Tool {
	return []agent.Tool{
		ondemand.Mark(planned("register_asset", "Keep files for reuse. Canonical asks the user.", s.registerAsset)),
		ondemand.Mark(planned("update_asset_weight", "Re-rank an asset.", s.weighAsset)),
	}
}

func showAsset(a space.Asset) string {
	return labelled("description", a.Description, "kind", a.Kind, "reuse", a.ReusePolicy, "files", strings.Join(a.Files, ", "),
		"status", a.Status, "weight", fmt.Sprint(a.Weight))
}

func (s Studio) registerAsset(args struct {
	SpaceID     string   `json:"space_id"`
	Description string   `json:"description"`
	ID          string   `json:"id,omitempty"`
	Kind        string   `json:"kind,omitempty"`
	Status      string   `json:"status,omitempty" enum:"active,canonical,experimental,rejected,archived"`
	ReusePolicy string   `json:"reuse_policy,omitempty"`
	Files       []string `json:"files,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Weight      float64  `json:"weight,omitempty"`
}) (agent.Action, error) {
	asset := space.Asset{
		ID: args.ID, Kind: args.Kind, Status: args.Status, Description: args.Description, ReusePolicy: args.ReusePolicy,
		Files: args.Files, Tags: args.Tags, Weight: cmp.Or(args.Weight, 1),
	}
	register := func(status string) func(context.Context) (agent.Result, error) {
		return func(context.Context) (agent.Result, error) {
			asset.Status = status
			made, err := s.spaces.AddAsset(args.SpaceID, asset)
			return reply(made, err, fmt.Sprintf("Registered asset %s (%s)", made.ID, made.Status))
		}
	}
	name := args.SpaceID + "/assets"
	action := agent.Action{
		Effect:  policy.Read,
		Paths:   s.absolute(args.Files),
		Summary: fmt.Sprintf("Register an asset in %s: %s", args.SpaceID, words.Line(args.Description)),
		Diff:    unidiff.Make(name, name, "", showAsset(asset)).Text,
		Do:      register(args.Status),
	}
	if args.Status == space.Canonical {
		action.Effect = policy.Canon
		action.Instead = register(space.Active)
		if slices.ContainsFunc(action.Paths, s.outside) { // reading those wasn't allowed either
			action.Instead = s.propose(args.SpaceID, space.MemoryItem{Scope: "asset", Target: args.ID, Content: showAsset(asset)})
		}
		// With the space among the paths, consent to read a file doesn't count as consent to change canon.
		action.Paths = append(action.Paths, s.spaces.Folder(args.SpaceID))
	}
	_, err := s.spaces.Get(args.SpaceID)
	return action, errors.Join(err, asset.Check())
}

func (s Studio) outside(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	root, _ := filepath.EvalSymlinks(s.spaces.Root)
	return err != nil || !disk.Within(root, target)
}

func (s Studio) weighAsset(args struct {
	SpaceID string  `json:"space_id"`
	AssetID string  `json:"asset_id"`
	Weight  float64 `json:"weight"`
	Status  string  `json:"status,omitempty" enum:"active,canonical,experimental,rejected,archived"`
}) (agent.Action, error) {
	before, err := s.spaces.Asset(args.SpaceID, args.AssetID)
	if err != nil {
		return agent.Action{}, err
	}
	after := before
	after.Weight = args.Weight
	after.Status = cmp.Or(args.Status, before.Status)
	action := agent.Action{
		Summary: fmt.Sprintf("Make the asset %s of %s %s, with weight %v", args.AssetID, args.SpaceID, after.Status, after.Weight),
		Do: func(context.Context) (agent.Result, error) {
			weighed, err := s.spaces.Weigh(args.SpaceID, args.AssetID, args.Weight, args.Status)
			return reply(weighed, err, fmt.Sprintf("Asset %s is %s, with weight %v", weighed.ID, weighed.Status, weighed.Weight))
		},
	}
	if before.Status == space.Canonical || after.Status == space.Canonical {
		name := args.SpaceID + "/assets/" + args.AssetID
		action.Effect, action.Diff = policy.Canon, unidiff.Make(name, name, showAsset(before), showAsset(after)).Text
		action.Instead = s.propose(args.SpaceID, space.MemoryItem{Scope: "asset", Target: args.AssetID, Content: action.Summary})
	}
	return action, nil
}
