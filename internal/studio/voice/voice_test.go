package voice_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/voice"
	"github.com/rind/rind/internal/studio/voice/program"
	"github.com/rind/rind/llm"
)

// A speaker is a model whose voices are female if they start with f.
type speaker struct {
	name, voices   string
	spoken, listed atomic.Int32
}

func (s *speaker) Name() string { return s.name + ":model" }

func (s *speaker) Voices(context.Context) (voices []llm.Voice, _ error) {
	s.listed.Add(1)
	for name := range strings.FieldsSeq(s.voices) {
		voices = append(voices, llm.Voice{Name: name, Gender: map[bool]string{true: "female", false: "male"}[name[0] == 'f']})
	}
	return voices, nil
}

func (s *speaker) Speak(_ context.Context, req llm.SpeechRequest) (llm.SpeechReply, error) {
	if req.Text == "Fail." {
		return llm.SpeechReply{}, errors.New("refused")
	}
	s.spoken.Add(1)
	return llm.SpeechReply{Audio: []byte(req.Voice + req.Text), Format: "wav", Usage: llm.Usage{Input: len(req.Text)}}, nil
}

type fixture struct {
	*testing.T
	home shelf.Home
	cafe space.Space
}

func newFixture(t *testing.T) fixture {
	root := t.TempDir()
	f := fixture{T: t, home: shelf.Home{Root: root, Dir: filepath.Join(root, ".rind")}}
	var err error
	f.cafe, err = space.Store{Home: f.home}.Create(space.Space{ID: "cafe"}, "")
	if err != nil {
		t.Fatal(err)
	}
	f.change("lin", library.Change{Description: new("A nurse. She works nights.")})
	f.change("bao", library.Change{Description: new("A man in an apron")})
	return f
}

func (f fixture) change(slug string, change library.Change) library.Item {
	it, err := library.Store{Home: f.home}.Update(library.Character, slug, change)
	if err != nil {
		f.Fatal(err)
	}
	return it
}

func (f fixture) studio(model *speaker) *voice.Studio {
	return voice.New(voice.Config{Home: f.home, Model: func() (voice.Model, error) {
		return voice.Model{SpeechModel: model, Family: model.name, Price: &llm.Price{Input: 1e6}}, nil
	}})
}

// script reads "speaker: text".
func script(texts ...string) (lines []storyboard.Line) {
	for _, text := range texts {
		who, said, _ := strings.Cut(text, ": ")
		lines = append(lines, storyboard.Line{Speaker: who, Text: said})
	}
	return lines
}

// speak returns the voice of each line, and the notes.
func (f fixture) speak(model *speaker, texts ...string) (voices, notes string) {
	f.Helper()
	kept, told, err := f.studio(model).Speak(f.Context(), &agent.Call{}, f.cafe, script(texts...))
	if err != nil {
		f.Fatal(err)
	}
	var names []string
	for _, a := range kept {
		if a.Provenance == nil {
			names = append(names, "-")
		} else {
			names = append(names, a.Provenance.Settings.Voice)
		}
	}
	return strings.Join(names, " "), strings.Join(told, "\n")
}

func TestVoicesAreGivenOnceAndLinesPaidForOnce(t *testing.T) {
	f, model := newFixture(t), &speaker{name: "one", voices: "m1 m2 m3 f1 f2"}
	lines := []string{": Midnight.", "lin: Coffee?", "bao: ...", "bao: Yes.", "Old man: Hm.", "old  MAN: Hm.", "lin: Coffee?"}
	if missing, cost, err := f.studio(model).Estimate(f.cafe, script(lines...)); missing != 4 || *cost != 23 || err != nil {
		t.Errorf("estimate: %d lines, $%v, %v", missing, *cost, err)
	}
	if _, err := os.Stat(filepath.Join(f.home.Dir, "voices.json")); err == nil || model.listed.Load() > 0 {
		t.Error("an estimate wrote or asked")
	}
	const want = "m3 f1 - m1 m2 m2 f1"
	if voices, notes := f.speak(model, lines...); voices != want || strings.Count(notes, "Gave") != 4 {
		t.Errorf("voices %q, notes %q", voices, notes)
	}
	if voices, notes := f.speak(model, lines...); voices != want || notes != "" || model.spoken.Load() != 4 || model.listed.Load() != 1 {
		t.Errorf("again: voices %q, notes %q, %d spoken, %d lists", voices, notes, model.spoken.Load(), model.listed.Load())
	}
	stored, _ := space.Store{Home: f.home}.Get("cafe")
	if lin := f.change("lin", library.Change{}); lin.Voice() != "f1" || stored.Narrator != "m3" {
		t.Errorf("stored %q and %q", lin.Voice(), stored.Narrator)
	}
	if missing, cost, _ := f.studio(model).Estimate(f.cafe, script(append(lines, "lin: Tea?")...)); missing != 1 || *cost != 4 {
		t.Errorf("estimate of one more: %d lines, $%v", missing, *cost)
	}
}

func TestAChoiceOutlivesAChangeOfModel(t *testing.T) {
	f, one, two := newFixture(t), &speaker{name: "one", voices: "m1 f1 f2"}, &speaker{name: "two", voices: "mx fx fy"}
	unlisted := &speaker{name: "three"}
	for i, step := range []struct {
		choose     *string
		model      *speaker
		want, note string
	}{
		{new("F2"), one, "f2", ""},
		{nil, two, "fx", "stays F2"},
		{nil, two, "fx", ""},
		{nil, unlisted, "nova", "stays F2"},
		{nil, one, "f2", ""},
		{new("fy"), two, "fy", ""},
		{nil, one, "f2", "stays fy"},
		{new("cloned"), unlisted, "cloned", ""},
		{new(""), one, "f1", "Gave lin"},
	} {
		f.change("lin", library.Change{Voice: step.choose})
		voices, notes := f.speak(step.model, "lin: Hello.")
		if voices != step.want || !strings.Contains(notes, step.note) || (notes == "") != (step.note == "") {
			t.Errorf("step %d: voice %q, notes %q", i, voices, notes)
		}
	}
}

func TestAMistypedVoiceStopsEverything(t *testing.T) {
	f, model := newFixture(t), &speaker{name: "one", voices: "m1 f1"}
	f.change("lin", library.Change{Voice: new("f11")})
	_, _, err := f.studio(model).Speak(t.Context(), &agent.Call{}, f.cafe, script("bao: Hi.", "lin: Hi."))
	if err == nil || !strings.Contains(err.Error(), `no voice "f11" for lin; one has m1 (male), f1 (female)`) || model.spoken.Load() > 0 {
		t.Errorf("error %v, %d spoken", err, model.spoken.Load())
	}
}

func TestADamagedLineIsSpokenAgainAndAFailureKeepsTheRest(t *testing.T) {
	f, model := newFixture(t), &speaker{name: "one", voices: "f1"}
	if _, _, err := f.studio(model).Speak(t.Context(), &agent.Call{}, f.cafe, script("lin: Hi.", "lin: Fail.")); err == nil {
		t.Fatal("no error")
	}
	store := artifact.Store{Home: f.home}
	kept, err := store.Get(artifact.LineSlug("Hi.", "f1", "one:model"))
	if err != nil || kept.Kind != artifact.Sound || *kept.Provenance.Cost != 3 {
		t.Fatalf("kept %+v, %v", kept, err)
	}
	if err := os.WriteFile(store.File(kept), []byte("f1H"), 0o644); err != nil {
		t.Fatal(err)
	}
	f.speak(model, "lin: Hi.")
	f.speak(model, "lin: Hi.")
	if model.spoken.Load() != 2 {
		t.Errorf("%d spoken", model.spoken.Load())
	}
}

func TestRunsAtOnceAgreeAndPayOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 1))
	f, model := newFixture(t), &speaker{name: "one", voices: "m1 m2 m3 f1 f2"}
	var lines []string
	for i := range 10 {
		lines = append(lines, fmt.Sprintf("%s: Line %d.", []string{"lin", "bao", "", "Cook", "Guest"}[i%5], i))
	}
	var group sync.WaitGroup
	for range 4 {
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		own := script(lines...)
		group.Go(func() {
			if _, _, err := f.studio(model).Speak(t.Context(), &agent.Call{}, f.cafe, own); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	voices, _ := f.speak(model, lines...)
	if distinct := slices.Compact(slices.Sorted(strings.FieldsSeq(voices))); len(distinct) != 5 || model.spoken.Load() != 10 {
		t.Errorf("voices %q, %d spoken", voices, model.spoken.Load())
	}
}

func TestWithNoModelNothingIsSpoken(t *testing.T) {
	f := newFixture(t)
	for reason, wantNotes := range map[error]int{voice.ErrNone: 0, program.ErrNoSystemVoice: 1} {
		studio := voice.New(voice.Config{Home: f.home, Model: func() (voice.Model, error) { return voice.Model{}, reason }})
		kept, notes, err := studio.Speak(t.Context(), &agent.Call{}, f.cafe, script("lin: Hi."))
		if kept != nil || len(notes) != wantNotes || err != nil {
			t.Errorf("%v: kept %v, notes %q, error %v", reason, kept, notes, err)
		}
	}
}
