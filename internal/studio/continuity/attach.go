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
	// maxAttached is how many characters, and how many references, go with one message.
	maxAttached = 12
	// maxScanned is how much of a message is searched for names.
	maxScanned = 64 << 10

	attachmentIntro = "From the project's studio, current as of this message, so don't look these up. " +
		"To draw, pass their slugs as characters, references and space_id: portraits, traits and style are then attached for you.\n"
	episodeIntro = "To make an episode, call write_storyboard once with all its shots, words, caption and summary: " +
		"it makes the episode and draws it, in the space's format. Then call export_episode, which writes the post, and answer. " +
		"edit_shot changes one shot. Follow on from last_episode, if there is one.\n"
)

// Attached records what a conversation has been given, so that a record is attached
// again only once it has changed. Keep it with the conversation, and drop it when
// earlier messages are compacted or cleared. The zero value is a new conversation.
type Attached map[string]string

// An Attachment is the studio content that goes with one message.
type Attachment struct {
	// Text is for the model. It is empty when there is nothing new to say.
	Text string
	// Space is the id of the space that the message names, or else the active one.
	Space string
	// Characters and References are the slugs that the message or the space's
	// cast, canon, decisions and last episode name, whether or not they were attached before.
	Characters, References []string
	// LastEpisode is set when Text has a packet with one. See [Studio.Picture].
	LastEpisode *space.Recap
	// Attached replaces the value that was passed in.
	Attached Attached
	// Problems are files that couldn't be read, for the user to hear of.
	Problems []error
}

// Attach finds what a user's message names. activeSpace may be empty. In a
// project without studio content it costs three failed folder reads.
func (s Studio) Attach(message, activeSpace string, earlier Attached) Attachment {
	out := Attachment{Space: activeSpace, Attached: Attached{}}
	maps.Copy(out.Attached, earlier)
	note := func(err error) {
		if err != nil {
			out.Problems = append(out.Problems, err)
		}
	}
	s.library.Warn, s.spaces.Warn = note, note
	message = message[:min(len(message), maxScanned)]

	matches, err := s.spaces.Find(message)
	note(err)
	if at := slices.IndexFunc(matches, func(m space.Match) bool { return m.Named }); at >= 0 {
		out.Space = matches[at].ID
	}
	var packet space.Packet
	if out.Space != "" {
		packet, err = s.spaces.Packet(s.projectID, out.Space, space.Selection{Query: message, Budget: s.PacketBytes})
		note(err)
		if err != nil {
			out.Space = ""
		}
	}
	// The message comes first, so that its names are the last to be cut.
	naming := slices.Concat([]string{message}, packet.Space.Cast, []string{packet.Canon})
	for _, d := range packet.Decisions {
		naming = append(naming, d.Target, d.About, d.Decision)
	}
	if packet.LastEpisode != nil {
		for _, shot := range packet.LastEpisode.Shots {
			naming = slices.Concat(naming, shot.Characters, shot.References)
		}
	}
	cast := func(kind library.Kind) (slugs []string) {
		items, err := s.library.List(kind)
		note(err)
		if len(items) == 0 {
			return nil
		}
		named := library.Named(items, words.Split(strings.Join(naming, "\n")))
		for _, it := range named[:min(len(named), maxAttached)] {
			slugs = append(slugs, it.Slug)
			detail := s.shortDetail(it)
			out.add(string(kind), it.Slug, encode(detail), encode(detail))
		}
		if len(named) > maxAttached {
			out.Text += fmt.Sprintf("%d more %ss are named; look them up.\n", len(named)-maxAttached, kind)
		}
		return slugs
	}
	out.Characters = cast(library.Character)
	out.References = cast(library.Reference)
	intro := attachmentIntro
	if out.Space != "" {
		packet.Selection.Query = ""
		// On a return to an earlier space no packet is sent, so the change has to be said.
		out.add("space_id in use", "", encode(out.Space), out.Space)
		withoutPacket := out.Text
		out.add("space", out.Space, encode(packet), s.binding(out.Space))
		if out.Text != withoutPacket {
			out.LastEpisode = packet.LastEpisode
			intro += episodeIntro
		}
	}
	if out.Text != "" {
		out.Text = "<studio>\n" + intro + out.Text + "</studio>"
	}
	return out
}

// add appends a record unless it was attached before and compared has not changed since.
func (a *Attachment) add(kind, name, record, compared string) {
	sum := sha256.Sum256([]byte(compared))
	key := kind + "/" + name
	version := fmt.Sprintf("%x", sum[:8])
	if a.Attached[key] != version {
		a.Attached[key] = version
		a.Text += kind + ": " + record + "\n"
	}
}

// binding returns the parts of a space whose change sends the packet again. It
// leaves out what the model adds itself in the course of every episode.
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
