//go:build chromium

package main

import (
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func showing(node string) llmtest.Step { return llmtest.Use("show_ui", `{"node":`+node+`}`) }

// saysBack has the model repeat what it was sent, for the script to check.
func saysBack() llmtest.Step {
	return llmtest.Step{Func: func(r llmtest.Request) llmtest.Step {
		return llmtest.Say("```\n" + r.Messages[len(r.Messages)-1].Text() + "\n```")
	}}
}

func TestWebApprovals(t *testing.T) {
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		showing(`{"type":"button","props":{"label":"Old button"}}`),
		{Calls: []llmtest.Call{bashCall("touch first"), bashCall("rm -rf keep")}},
		llmtest.Say("One ran."),
		{Calls: []llmtest.Call{bashCall("mkdir made")}},
		llmtest.Say("It is made."),
	}})
	b.write("keep/this", "")
	b.browse(t, "approvals")
	b.usedUp()
	b.fake.Add(llmtest.Step{Calls: []llmtest.Call{bashCall("mkdir made")}}, llmtest.Step{Match: "exists", Text: "It was there."})
	b.run("-p", "Make it again") // it fails if the call needs consent
	b.usedUp()
}

func TestWebCards(t *testing.T) {
	const button = `{"type":"button","props":{"label":"Keep it","onClickAction":{"data":{}}}}`
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		showing(button),
		showing(`{"type":"button","props":{"label":"Publish"}}`),
		saysBack(),
		showing(`{"type":"form","props":{"onSubmitAction":{"data":{"action":"publish"}}},"children":[
			{"type":"input","props":{"name":"title","label":"Title","required":true}},{"type":"input","props":{"name":"tag","label":"Tag"}},
			{"type":"row","children":[{"type":"button","props":{"label":"Publish","type":"submit"}},
				{"type":"button","props":{"label":"Cancel","type":"submit","onClickAction":{"data":{"why":"later"}}}}]}]}`),
		saysBack(),
		showing(`{"type":"radioGroup","props":{"name":"size","options":[{"label":"Small","value":"s"},{"label":"Large","value":"l"}]}}`),
		saysBack(),
		showing(`{"type":"card","props":{"title":"Tonight's order"},"children":[
			{"type":"input","props":{"name":"who","label":"Name","onChangeAction":{"data":{"typed":true}}}},
			{"type":"input","props":{"name":"pw","label":"Door code","inputType":"password"}},
			{"type":"select","props":{"name":"mood","label":"Mood","options":[{"label":"Wild","value":"m1"},{"label":"Calm","value":"m2"}]}},
			{"type":"row","children":[{"type":"checkbox","props":{"name":"top","label":"Egg"}},
				{"type":"checkbox","props":{"name":"top","label":"Corn","checked":true}},{"type":"checkbox","props":{"name":"top","label":"Nori"}}]},
			{"type":"checkbox","props":{"name":"gift","label":"Gift wrap"}},
			{"type":"row","children":[{"type":"button","props":{"label":"Order","onClickAction":{"data":{"go":"now"}}}},
				{"type":"button","props":{"label":"Save for later","variant":"outline","onClickAction":{"data":{"go":"later"}}}}]}]}`),
		{Match: `"Save for later": {"gift":false,"go":"later","mood":"m2","pw":"hunter2","top":["Egg","Nori"],"who":"阿梅"}`, Text: "Saved."},
		showing(`{"type":"chart","props":{"title":"Bowls","data":[{"label":"Mon","value":1280},{"label":"Tue","value":640.5}]}}`),
		llmtest.Say("| Dish | Price |\n|---|---|\n| Ramen<br>large | &euro;9 &mdash; &#x591c; &lt;br&gt; &notes; <b>x</b> `&amp;<br>` |"),
	}})
	b.browse(t, "cards")
	b.usedUp()
	b.wantNowhere(t, "hunter2")
}
