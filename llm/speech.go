package llm

import "context"

// A SpeechModel reads text aloud. It is safe for concurrent use.
type SpeechModel interface {
	// Name is "provider:model".
	Name() string
	// Voices lists the voices, at no cost. It returns none if the service keeps no list.
	Voices(ctx context.Context) ([]Voice, error)
	// Speak makes one recording. A failure that may have been billed is never
	// [Transient], and comes with its usage if that is known. Otherwise it
	// behaves as [Model.Generate].
	Speak(ctx context.Context, req SpeechRequest) (SpeechReply, error)
}

// A Voice is one of a speech model's speakers.
type Voice struct {
	Name string
	// Language is a tag such as "en-US". It is empty if unknown, or if the voice speaks many.
	Language string
	// Gender is "female", "male", or empty if unknown.
	Gender string
	// Sound is a few words on how it sounds, such as "deep, rough". It is empty if unknown.
	Sound string
}

// A SpeechRequest is one call of a speech model.
type SpeechRequest struct {
	Text, Voice string
	// Language is a tag, for a model that can't tell it from the text or the voice. It may be empty.
	Language string
}

// A SpeechReply is a recording.
type SpeechReply struct {
	// Audio is a whole file. Its Format, read from its bytes, is "wav", "mp3", "ogg" or "flac".
	Audio  []byte
	Format string
	// Usage counts characters as input where the service reports no tokens.
	Usage Usage
}
