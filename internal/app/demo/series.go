package demo

import (
	"fmt"
	"strings"

	"github.com/rind/rind/llm"
)

const (
	spaceID   = "night-shift"
	episodeID = "last-bowl"
	// Episode names what the series leaves behind, as `rind export` takes it.
	Episode = spaceID + "/" + episodeID
)

// A shot is a part of the storyboard, with the picture that the painter has for it. Its cast and lines are JSON.
type shot struct {
	id, scene, cast, lines string
	panel                  panel
}

func shots() []shot {
	return []shot{
		{
			id: "closing", cast: `["mei"]`, panel: proudPanel(),
			scene: "Wide. Mei stands behind her noodle counter under a string of lanterns, proud of the night's last steaming bowl. " +
				"Unseen by her, two ginger ears and a pair of eyes rise over the counter.",
			lines: `{"kind": "title", "text": "The Last Bowl", "at": [0.5, 0.24]},
				{"speaker": "mei", "text": "One bowl left, and this one is mine.", "at": [0.5, 0.42], "tail": [0.33, 0.58]}`,
		},
		{
			id: "longing", cast: `[]`, panel: longingPanel(),
			scene: "Close-up. A ginger cat with its paws on the counter gazes at the steaming bowl with huge, shining eyes.",
			lines: `{"kind": "narration", "text": "Mei turns away to find her chopsticks."},
				{"kind": "thought", "speaker": "Cat", "text": "She even added an egg. She knows me so well.", "tail": [0.7, 0.6]}`,
		},
		{
			id: "dive", cast: `[]`, panel: divingPanel(),
			scene: "Close-up. The cat is head first in the bowl, with its tail and hind paws in the air and noodles flying.",
			lines: `{"kind": "narration", "text": "Four seconds later."}, {"kind": "sound", "text": "SLURRRP!"}`,
		},
		{
			id: "tab", cast: `["mei"]`, panel: fullPanel(),
			scene: "Wide, as at first. The noodles are gone, and the cat sits in the bowl, round and content, with one noodle " +
				"hanging from its mouth. Mei has thrown up her hands and is laughing.",
			lines: `{"speaker": "mei", "text": "That will be twelve yuan, sir.", "tail": [0.3, 0.56]},
				{"kind": "thought", "speaker": "Cat", "text": "Put it on my tabby.", "tail": [0.76, 0.6]}`,
		},
	}
}

func writeStoryboard() call {
	var listed []string
	for _, s := range shots() {
		listed = append(listed, fmt.Sprintf(`{"id": %q, "scene": %q, "characters": %s, "lines": [%s]}`, s.id, s.scene, s.cast, s.lines))
	}
	return call{"write_storyboard", fmt.Sprintf(`{"space_id": %q, "episode_id": %q, "title": "The Last Bowl",
		"caption": "The last bowl of the night is always spoken for.", "hashtags": ["comic", "nightmarket", "NightShift"],
		"summary": "A ginger cat eats the bowl that Mei saved for herself, and now owes her twelve yuan.",
		"shots": [%s]}`, spaceID, episodeID, strings.Join(listed, ", "))}
}

func seriesScene() scene {
	inSpace := func(tool, rest string) call { return call{tool, fmt.Sprintf(`{"space_id": %q, %s}`, spaceID, rest)} }
	create := fmt.Sprintf(`{"id": %q, "name": "Night Shift", "description": "Small stories from Mei's noodle stall."}`, spaceID)
	// Played again, the scene finds its space, canon and pictures there, and goes on.
	return scene{"Start a comic series about Mei's stall, and make the first episode ready to post.", "series", []beat{
		{say: says("Mei is in this project's library, so her traits came with your message. A series lives in a space.",
			call{"create_space", create})},
		{afterFailure: true, say: says("I can only propose the rules of a series. They become canon when you agree.",
			inSpace("activate_space", `"decision": "Four panels an episode, always at Mei's stall."`))},
		{afterFailure: true, say: says("And its look, which rind will add to every picture.",
			inSpace("edit_canon", `"section": "Visual Style", "content": "- Flat paper shapes, no outlines\n- Indigo night, warm lanterns"`))},
		{afterFailure: true, say: says("Now the storyboard: a scene and its words for each panel. The pictures are scripted too, "+
			"but the lettering is rind's own, so a changed word needs no new picture.", writeStoryboard())},
		{say: says("The pages read well. Now the post.", inSpace("export_episode", fmt.Sprintf(`"episode_id": %q`, episodeID)))},
		{say: says("**The Last Bowl** is ready to post, in `exports/" + Episode + "`: four lettered pages, the caption and alt text. " +
			"The next episode, in any later session, would get the same cast and canon, and the story so far.")},
	}}
}

func videoScene() scene {
	export := call{"export_episode", fmt.Sprintf(`{"space_id": %q, "episode_id": %q, "video": true}`, spaceID, episodeID)}
	return scene{"Make the same episode as a vertical video.", "video", []beat{
		{say: says("The storyboard has the pictures, the words and who says them, so nothing new is drawn. "+
			"This part is real: your system's voice speaks, if it has one, and ffmpeg encodes.", export)},
		{afterFailure: true, say: func(results []llm.Message) line {
			if results[0].IsError {
				return line{text: "There is no video, for the reason above. It needs ffmpeg, and the episode that `series` makes."}
			}
			return line{text: "The video is `exports/" + Episode + "/episode.mp4`, with a cover and subtitle files beside it."}
		}},
	}}
}
