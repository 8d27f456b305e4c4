package continuity

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

const (
	// maxRiders is how many characters, and how many references, ride with one message.
	maxRiders = 12
	// maxScanned is how much of a message is searched for names.
	maxScanned = 64 << 10

	rideIntro = "From the project's studio, current as of this message, so don't look these up. " +
		"To draw, pass their slugs as characters, references and space_id: portraits, traits and style are then attached for you.\n"
)

// Rode records what a conversation has been given, so that it rides again only
// once it has changed. Keep it with the conversation, and drop it when earlier
// messages are compacted or cleared. The zero value is a new conversation.
type Rode map[string]string

// A Ride is what goes along with one message.
type Ride struct {
	// Text is for the model. It is empty when there is nothing new to say.
	Text string
	// Space is the id of the space that the message names, or else the active one.
	Space string
	// Characters and References are the slugs that the message or the space's
	// canon and decisions name, whether or not they rode before.
	Characters, References []string
	// Rode replaces the value that was passed in.
	Rode Rode
	// Problems are files that couldn't be read, for the user to hear of.
	Problems []error
}

// Ride finds what a user's message names. activeSpace may be empty. In a
// project without studio content it costs three failed folder reads.
func (s Studio) Ride(message, activeSpace string, rode Rode) Ride {
	r := Ride{Space: activeSpace, Rode: Rode{}}
	maps.Copy(r.Rode, rode)
	note := func(err error) {
		if err != nil {
			r.Problems = append(r.Problems, err)
		}
	}
	s.library.Warn, s.spaces.Warn = note, note
	message = message[:min(len(message), maxScanned)]

	matches, err := s.spaces.Find(message)
	note(err)
	if at := slices.IndexFunc(matches, func(m space.Match) bool { return m.Named }); at >= 0 {
		r.Space = matches[at].ID
	}
	var packet space.Packet
	if r.Space != "" {
		packet, err = s.spaces.Packet(s.projectID, r.Space, space.Selection{Query: message, Budget: s.PacketBytes})
		if note(err); err != nil {
			r.Space = ""
		}
	}
	// The message comes first, so that its names are the last to be cut.
	naming := []string{message, packet.Canon}
	for _, d := range packet.Decisions {
		naming = append(naming, d.Target, d.About, d.Decision)
	}
	cast := func(kind library.Kind) (slugs []string) {
		items, err := s.library.List(kind)
		if note(err); len(items) == 0 {
			return nil
		}
		named := library.Named(items, words.Split(strings.Join(naming, "\n")))
		for _, it := range named[:min(len(named), maxRiders)] {
			slugs = append(slugs, it.Slug)
			detail := DetailOf(it)
			for i, path := range detail.ImagePaths {
				detail.ImagePaths[i], _ = s.library.Rel(path)
			}
			r.add(string(kind), it.Slug, encode(detail), encode(detail))
		}
		if len(named) > maxRiders {
			r.Text += fmt.Sprintf("%d more %ss are named; look them up.\n", len(named)-maxRiders, kind)
		}
		return slugs
	}
	r.Characters, r.References = cast(library.Character), cast(library.Reference)
	if r.Space != "" {
		packet.Selection.Query = ""
		r.add("space", r.Space, encode(packet), s.binding(r.Space))
	}
	if r.Text != "" {
		r.Text = "<studio>\n" + rideIntro + r.Text + "</studio>"
	}
	return r
}

// add appends a record unless it rode before with the same essence.
func (r *Ride) add(kind, name, record, essence string) {
	sum := sha256.Sum256([]byte(essence))
	if key, version := kind+"/"+name, fmt.Sprintf("%x", sum[:8]); r.Rode[key] != version {
		r.Rode[key] = version
		r.Text += kind + ": " + record + "\n"
	}
}

// binding is what in a space is worth sending the packet again for. It leaves
// out what the model adds itself in the course of every episode.
func (s Studio) binding(id string) string {
	s.spaces.Warn = nil
	all, _ := s.spaces.Whole(id) // it was just read without error
	all.Episodes, all.MemoryItems, all.Summary = nil, nil, ""
	all.Assets = slices.DeleteFunc(all.Assets, func(a space.Asset) bool { return a.Status != space.Canonical })
	return encode(all)
}

// encode escapes newlines and angle brackets, so that no stored text can pose
// as another record or as the end of the block.
func encode[T any](value T) string {
	text, _ := json.Marshal(value) // what was read from JSON encodes
	return string(text)
}
