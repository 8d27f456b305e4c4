package app

import (
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/voice"
)

// Voices returns the studio's voices, for a command of the user's. It leaves no session.
func (a *App) Voices() *voice.Studio { return voice.New(voiceConfig(a.directThread().tools())) }

// voices returns the studio's voices, for a thread's tools.
func (t *thread) voices(box *toolbox) *voice.Studio {
	config := voiceConfig(box)
	config.Session = func() string {
		id, _, _ := t.conversation.Session().Folder() // a line is worth keeping without it
		return id
	}
	return voice.New(config)
}

func voiceConfig(box *toolbox) voice.Config {
	p := box.setup.Project
	return voice.Config{Home: shelf.Home{Root: p.Root, Dir: p.ContentDir()}, Model: box.setup.Speech}
}
