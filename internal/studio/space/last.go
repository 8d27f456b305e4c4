package space

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/storyboard"
)

// sceneLimit is how many bytes of a shot's scene a recap keeps.
const sceneLimit = 200

// A Recap is the last episode's words, for the next to follow on from.
type Recap struct {
	ID       string   `json:"id"`
	Number   int      `json:"number"`
	Title    string   `json:"title,omitempty"`
	Summary  string   `json:"summary,omitempty"`
	Caption  string   `json:"caption,omitempty"`
	Hashtags []string `json:"hashtags,omitempty"`
	// Picture is the stored path of its last picture, which may be missing or outside the project.
	Picture string      `json:"picture,omitempty"`
	Shots   []ShotRecap `json:"shots,omitempty"`
}

// A ShotRecap is a shot in short.
type ShotRecap struct {
	ID         string   `json:"id,omitempty"`
	Scene      string   `json:"scene,omitempty"`
	Characters []string `json:"characters,omitempty"`
	References []string `json:"references,omitempty"`
	Lines      []string `json:"lines,omitempty"`
}

// lastEpisode recaps the highest-numbered episode that has a storyboard or outputs. It is nil if there is none.
func (s Store) lastEpisode(id string, highestFirst []Episode) *Recap {
	for _, e := range highestFirst {
		board, err := storyboard.Store{Home: s.Home}.Read(id, e.ID)
		missing := errors.Is(err, fs.ErrNotExist)
		if missing && len(e.Outputs) == 0 {
			continue
		}
		if err != nil && !missing {
			s.Skip(err)
		}
		return recap(e, board)
	}
	return nil
}

func recap(e Episode, board storyboard.Board) *Recap {
	r := &Recap{
		ID: e.ID, Number: e.Number, Title: cmp.Or(board.Title, e.Title, e.Topic), Summary: e.Summary,
		Caption: board.Caption, Hashtags: board.Hashtags,
	}
	for _, output := range e.Outputs {
		if picture.Portable(output) {
			r.Picture = output
		}
	}
	for _, shot := range board.Shots {
		r.Picture = cmp.Or(shot.Image, r.Picture)
		scene := clip(words.Line(shot.Scene), sceneLimit)
		if scene == "" && shot.Clip != "" {
			scene = "(the user's own clip)"
		}
		r.Shots = append(r.Shots, ShotRecap{shot.ID, scene, shot.Characters, shot.References, shot.Script()})
	}
	if len(board.Shots) == 0 {
		for _, scene := range e.Shots {
			r.Shots = append(r.Shots, ShotRecap{Scene: clip(words.Line(scene), sceneLimit)})
		}
	}
	return r
}

// recapPart fills a recap's head and then its shots, from the last back, since a story follows on from its end.
func recapPart(into **Recap, whole *Recap, textLimit int) part {
	const name, share = "last_episode", 6
	if whole == nil {
		return part{name, share, func(int) (int, bool) { return 0, true }}
	}
	head := *whole
	head.Shots = nil
	cut := clipAll(textLimit, &head.Title, &head.Summary, &head.Caption)
	if size(head.Hashtags) > textLimit {
		head.Hashtags, cut = nil, true
	}
	return part{name, share, func(room int) (int, bool) {
		had := size(*into)
		for from := len(whole.Shots); from >= 0; from-- {
			longer := head
			longer.Shots = whole.Shots[from:]
			if size(longer) > had+room {
				break
			}
			*into = &longer
		}
		return size(*into) - had, *into != nil && len((*into).Shots) == len(whole.Shots) && !cut
	}}
}

// alternate takes published episodes and the others in turn, so that neither can push the other out of a packet.
func alternate(ranked []Episode) []Episode {
	isPublished := func(e Episode) bool { return status(e.Status, Draft) == Published }
	others := slices.DeleteFunc(slices.Clone(ranked), isPublished)
	published := slices.DeleteFunc(slices.Clone(ranked), func(e Episode) bool { return !isPublished(e) })
	var mixed []Episode
	for i := range ranked {
		for _, group := range [][]Episode{published, others} {
			if i < len(group) {
				mixed = append(mixed, group[i])
			}
		}
	}
	return mixed
}
