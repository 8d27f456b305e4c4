package images

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

// maxRuleText is how many characters of a series' rules go into one prompt.
const maxRuleText = 12_000

// A rule is a decision in force, or a line of canon outside its Visual Style.
type rule struct {
	text string
	// topics are a decision's target, or the headings above a line of canon.
	topics []string
	// aboutWords says that it rules the writing, and not the pictures.
	aboutWords bool
	founding   bool
}

// addRules adds what the library and the series say of the picture. Every
// confirmed rule goes in, unless there is a reason, which leftOut then gives.
// The cast and the references must have been added.
func (sc *scene) addRules() error {
	style, rules, err := sc.seriesRules()
	if err != nil {
		return err
	}
	characters, err := sc.library.List(library.Character)
	if err != nil {
		return err
	}
	references, err := sc.library.List(library.Reference)
	if err != nil {
		return err
	}
	byCharacter := map[string][]string{}
	var general []string
	premise := ""
	room := maxRuleText
	for _, r := range rules {
		subject, reason := sc.subjectOf(r, characters, references)
		if r.founding && style != "" {
			reason = "it founded the series, and canon's Visual Style has since taken its place"
		}
		length := utf8.RuneCountInString(r.text)
		switch {
		case reason != "":
			sc.leftOut = append(sc.leftOut, fmt.Sprintf("%s (%s)", plaintext.Line(r.text, 200), reason))
			continue
		case length > room:
			sc.notes = append(sc.notes, fmt.Sprintf("this rule was not sent, as the weightier ones fill %d characters: %s",
				maxRuleText, plaintext.Line(r.text, 80)))
			continue
		case r.founding:
			premise = sentences(r.text)
		case subject.Kind == library.Character:
			byCharacter[subject.Slug] = append(byCharacter[subject.Slug], r.text)
		default:
			general = append(general, "- "+sentences(r.withTopic()))
		}
		room -= length
	}
	for _, m := range sc.cast {
		if text := m.rule(byCharacter[m.Slug]); text != "" {
			sc.castRules = append(sc.castRules, m.Name+": "+text)
		}
	}
	sc.rules = slices.Concat(sc.castRules, sc.rules)
	sc.addSeries(style, premise, general)
	return nil
}

// addSeries takes the founding decision as the premise, which may or may not say how the series looks.
func (sc *scene) addSeries(style, premise string, general []string) {
	if len(general) > 0 {
		const heading = "Rules of the series. Follow each where it applies, and add nobody and nothing just because one names it:\n"
		sc.rules = append(sc.rules, heading+strings.Join(general, "\n"))
	}
	sc.styled = style != "" || premise != ""
	switch {
	case !sc.styled:
	case premise != "":
		sc.rules = append(sc.rules, "What the series is. If this names a visual style, use that style:\n"+premise)
	case sc.editing:
		sc.rules = append(sc.rules, "The series' visual style:\n"+style)
	default:
		sc.rules = append(sc.rules, "The series' visual style, which outranks any other style above:\n"+style)
	}
}

// withTopic puts a rule's topic before it, unless the rule names it: "It is red" needs its umbrella.
func (r rule) withTopic() string {
	if len(r.topics) == 0 {
		return r.text
	}
	topic := strings.NewReplacer("_", " ", "-", " ").Replace(r.topics[len(r.topics)-1])
	if mentions(r.text, topic) {
		return r.text
	}
	return topic + ": " + r.text
}

// subjectOf returns the character or reference in the picture that a rule is
// about, if there is one, or the reason why the rule doesn't apply.
func (sc *scene) subjectOf(r rule, characters, references []library.Item) (subject library.Item, reason string) {
	if r.aboutWords {
		return subject, "it is about the writing"
	}
	for _, item := range slices.Concat(characters, references) {
		if !slices.ContainsFunc(r.topics, func(topic string) bool { return goesBy(item, topic) }) {
			continue
		}
		if !sc.shows(item) {
			return subject, item.Name + " is not in the picture"
		}
		return item, ""
	}
	// With no target, a rule is about a character only if it opens with the name.
	mentioned := named(characters, r.text)
	if len(mentioned) == 0 || !opensWith(r.text, mentioned[0]) || r.founding {
		return subject, ""
	}
	switch {
	case sc.has(mentioned[0].Slug) && len(mentioned) == 1:
		return mentioned[0], ""
	case slices.ContainsFunc(mentioned, sc.shows):
		return subject, ""
	}
	return subject, mentioned[0].Name + " is not in the picture"
}

func (sc *scene) shows(item library.Item) bool {
	if item.Kind == library.Character {
		return sc.has(item.Slug)
	}
	attached := slices.ContainsFunc(sc.references, func(r library.Item) bool { return r.Slug == item.Slug })
	return attached || mentions(sc.asked, namesOf(item)...)
}

func goesBy(item library.Item, name string) bool {
	want := words.Split(name)
	return len(want) > 1 && slices.ContainsFunc(namesOf(item), func(own string) bool { return words.Split(own) == want })
}

// opensWith reports whether a character is the subject of a text. "Bao's counter is oak" is about the counter.
func opensWith(text string, character library.Item) bool {
	return slices.ContainsFunc(namesOf(character), func(name string) bool {
		rest, found := strings.CutPrefix(strings.TrimLeft(text, "*_ "), name)
		possessive := slices.ContainsFunc(possessives(), func(mark string) bool { return strings.HasPrefix(rest, mark) })
		return found && !possessive
	})
}

// seriesRules returns canon's Visual Style, and the other rules: the decisions by weight, then the rest of canon.
func (sc *scene) seriesRules() (style string, rules []rule, err error) {
	if sc.space == "" {
		return "", nil, nil
	}
	if err := sc.spaces.Sound(sc.space); err != nil {
		return "", nil, err
	}
	decisions, err := sc.spaces.ActiveDecisions(sc.space)
	if err != nil {
		return "", nil, err
	}
	for _, d := range decisions {
		rules = append(rules, ruleOf(d))
	}
	canon, err := sc.spaces.Read(sc.space, space.Canon)
	if err != nil {
		return "", nil, err
	}
	style, err = sc.spaces.VisualStyle(sc.space)
	return style, append(rules, canonRules(canon)...), err
}

// canonRules returns canon outside its Visual Style. A line that opens with a
// pronoun stays with the line before it, which says who is meant.
func canonRules(canon string) (rules []rule) {
	for _, line := range space.Statements(canon) {
		last := len(rules) - 1
		switch {
		case slices.ContainsFunc(line.Headings, space.IsVisualStyle):
			continue
		case last >= 0 && slices.Equal(rules[last].topics, line.Headings) && opensWithPronoun(line.Text):
			rules[last].text = sentences(rules[last].text, line.Text)
		default:
			aboutWords := slices.ContainsFunc(line.Headings, namesWriting)
			rules = append(rules, rule{text: line.Text, topics: line.Headings, aboutWords: aboutWords})
		}
	}
	return rules
}

func opensWithPronoun(text string) bool {
	pronouns := []string{"he ", "she ", "his ", "her ", "it ", "its ", "they ", "their ", "他", "她", "它"}
	return slices.ContainsFunc(pronouns, func(pronoun string) bool { return strings.HasPrefix(strings.ToLower(text), pronoun) })
}

func ruleOf(d space.Decision) rule {
	r := rule{text: d.Decision, founding: d.Target == space.Founding}
	switch {
	case d.About != "":
		r.topics = []string{d.About}
	case d.Target != "" && !r.founding && d.Scope != "memory": // a promoted item's target is its id
		r.topics = []string{d.Target}
	}
	r.aboutWords = namesWriting(d.Scope) || mentions(d.Target+" "+d.About, "caption", "captions", "hashtags", "writing", "voice", "文案")
	return r
}

func namesWriting(topic string) bool {
	return mentions(topic, "writing", "caption", "captions", "hashtags", "voice", "dialogue", "story", "structure", "schedule", "audience",
		"文案", "语气", "口吻", "台词", "剧情", "结构")
}
