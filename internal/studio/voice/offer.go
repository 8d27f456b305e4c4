package voice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/llm"
)

// An offer is a model's voices. A server may list none, and is then trusted with any name.
type offer struct {
	model  Model
	listed []llm.Voice
}

// find returns a voice's name as the model spells it.
func (o offer) find(typed string) (string, bool) {
	for _, voice := range o.listed {
		if strings.EqualFold(voice.Name, typed) {
			return voice.Name, true
		}
	}
	if o.model.isProgram() || typed == "" {
		return "", false
	}
	// No list has Kokoro's blends, such as af_bella+af_sky, or the voices that a user designed on Gemini.
	if cut := strings.IndexAny(typed, "+("); cut > 0 && len(o.listed) > 0 {
		_, known := o.find(typed[:cut])
		return typed, known
	}
	designed := o.model.Family == "gemini" && strings.HasPrefix(typed, "voice_")
	return typed, len(o.listed) == 0 || designed
}

// part returns a voice with what the model says of it. A blend is like its first voice.
func (o offer) part(voice, chosen string) part {
	first := voice
	if cut := strings.IndexAny(voice, "+("); cut > 0 && !o.model.isProgram() {
		first = voice[:cut]
	}
	p := part{Voice: voice, Chosen: chosen}
	if at := slices.IndexFunc(o.listed, func(v llm.Voice) bool { return strings.EqualFold(v.Name, first) }); at >= 0 {
		p.Language, p.Gender = o.listed[at].Language, o.listed[at].Gender
	}
	return p
}

// String lists the voices with what is known of them, for an error.
func (o offer) String() string {
	const most = 70
	var names []string
	for _, voice := range o.listed[:min(len(o.listed), most)] {
		names = append(names, describe(voice))
	}
	if more := len(o.listed) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more that `rind voice list` shows", more))
	}
	return o.model.Family + " has " + strings.Join(names, ", ")
}

func describe(voice llm.Voice) string {
	known := slices.DeleteFunc([]string{voice.Language, voice.Gender, voice.Sound}, func(fact string) bool { return fact == "" })
	if len(known) == 0 {
		return voice.Name
	}
	return voice.Name + " (" + strings.Join(known, ", ") + ")"
}

// pick returns the voice that suits a role best, given how often each is used in the script and in the project.
func (o offer) pick(r role, here, anywhere map[string]int) llm.Voice {
	voices := o.listed
	if len(voices) == 0 { // servers that copy OpenAI's route answer to its names
		voices = []llm.Voice{
			{Name: "alloy"}, {Name: "nova", Gender: "female"}, {Name: "onyx", Gender: "male"},
			{Name: "shimmer", Gender: "female"}, {Name: "echo", Gender: "male"}, {Name: "fable"},
		}
	}
	faults := func(voice llm.Voice) []int {
		otherGender := r.gender != "" && voice.Gender != "" && voice.Gender != r.gender
		otherRegion := voice.Language != "" && strings.Contains(r.language, "-") && !strings.EqualFold(voice.Language, r.language)
		return []int{
			count(!speaks(voice, r.language)), here[voice.Name], count(otherGender), anywhere[voice.Name],
			count(r.gender != "" && voice.Gender == ""), count(otherRegion),
		}
	}
	return slices.MinFunc(voices, func(a, b llm.Voice) int { return slices.Compare(faults(a), faults(b)) })
}

func count(fault bool) int {
	if fault {
		return 1
	}
	return 0
}

// speaks takes a line of no known language for English.
func speaks(voice llm.Voice, language string) bool {
	has, _, _ := strings.Cut(voice.Language, "-")
	wants, _, _ := strings.Cut(cmp.Or(language, "en"), "-")
	return has == "" || strings.EqualFold(has, wants)
}

// genderIn returns "female" or "male" if a description has words of only that one.
func genderIn(texts ...string) string {
	text := words.Split(strings.Join(texts, " "))
	mentions := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return text.Has(words.Split(word)) })
	}
	female := mentions("she woman girl lady female mrs ms grandma 她 女孩 女人 女生 女性 少女")
	male := mentions("he man boy gentleman male mr grandpa 男孩 男人 男生 男性 少年")
	// "Her cat" is not about the cat, so these count only later in a text.
	if first, _, _ := strings.Cut(strings.TrimSpace(string(text)), " "); first != "her" && first != "his" {
		female = female || mentions("her")
		male = male || mentions("his")
	}
	switch {
	case female == male:
		return ""
	case female:
		return "female"
	}
	return "male"
}
