package main

import (
	"encoding/base64"
	"fmt"
	"image/jpeg"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// newStudioBox has the character mei and the active space market.
func newStudioBox(t *testing.T) *box {
	b := newBox(t, llmtest.Script{})
	b.run("init")
	b.write("mei.png", string(llmtest.PNG(8, 8, "mei")))
	b.run("character", "add", "mei", "--name", "Méi Lin", "--alias", "Boss", "--portrait", "mei.png", "--identity", "silver bob")
	b.run("space", "create", "market")
	b.run("space", "activate", "market", "One stall a post")
	return b
}

func (s *site) revisionOf(path string) string {
	return getJSON[struct{ Revision string }](s, path).Revision
}

func uploadJSON(name string, data []byte) string {
	return fmt.Sprintf(`"pictures":[{"name":%q,"data":%q}]`, name, base64.StdEncoding.EncodeToString(data))
}

func TestServeChangesTheStudioOnlyWithItsTokenAndOrigin(t *testing.T) {
	t.Parallel()
	s := newStudioBox(t).serve()
	before := s.revisionOf("/api/revision")
	seen := fmt.Sprintf(`{"revision":%q}`, s.revisionOf("/api/cast/mei"))
	for route, body := range map[string]string{
		"POST /api/cast": `{"name":"Bao"}`, "PUT /api/cast/mei": seen, "DELETE /api/cast/mei": seen,
		"POST /api/cast/mei/pictures": "{}", "POST /api/cast/mei/looks": `{"name":"rain","outfit":"a coat"}`,
		"POST /api/references": `{"name":"Alley"}`, "PUT /api/references/alley": "{}", "DELETE /api/references/alley": "{}",
		"POST /api/references/alley/pictures": "{}", "POST /api/trash/A/restore": "{}", "POST /api/voices/sample": "{}",
		"POST /api/spaces": `{"name":"Other"}`, "POST /api/spaces/market/activate": "{}", "PUT /api/spaces/market/format": "{}",
		"PUT /api/spaces/market/canon": "{}", "PUT /api/spaces/market/plan": "{}", "POST /api/spaces/market/episodes": `{"title":"Tofu"}`,
		"POST /api/spaces/market/decisions": `{"decision":"Ink"}`, "PUT /api/spaces/market/decisions/a": "{}",
		"DELETE /api/spaces/market/decisions/a": "{}", "POST /api/spaces/market/decisions/a/restore": "{}",
		"POST /api/spaces/market/memory/a/accept": "{}", "DELETE /api/spaces/market/memory/a": "{}",
		"POST /api/spaces/market/memory/a/restore": "{}", "PUT /api/spaces/market/assets/a": "{}",
	} {
		method, path, _ := strings.Cut(route, " ")
		s.with("Authorization", "").Do(method, path, body).Want(401)
		s.with("Origin", "https://other.example").Do(method, path, body).Want(403)
		// The route is there, and refuses a field that it would drop.
		s.with("Origin", s.URL).Do(method, path, `{"unheard_of":1}`).Want(400)
	}
	if s.revisionOf("/api/revision") != before {
		t.Error("a refused request changed the studio")
	}
}

func TestServeChangesNoStudioOutsideAProject(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	wantParts(t, b.serve().Do("POST", "/api/cast", `{"name":"Bao"}`).Want(422).Text(), "rind init")
	if _, err := os.Stat(b.path(".rind")); err == nil {
		t.Error("the refusal left a folder")
	}
}

func TestServeRefusesEditsToWhatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	b := newStudioBox(t)
	s := b.serve()
	mei := s.revisionOf("/api/cast/mei")
	market := getJSON[struct {
		Revisions struct{ Canon, Format string }
		Decisions []struct{ ID string } `json:"recent_decisions"`
	}](s, "/api/spaces/market")
	founding := "/api/spaces/market/decisions/" + market.Decisions[0].ID
	b.run("character", "add", "mei", "--update", "--look", "rain", "--outfit", "a coat")
	b.run("space", "canon", "market", "--section", "Voice", "Dry")
	b.run("space", "set", "market", "--layout", "grid")
	b.run("space", "decision", "market", "Two stalls a post", "--supersedes", market.Decisions[0].ID)
	b.run("space", "memory", "market", "Rain does well", "--id", "rain", "--status", "rejected")
	b.run("space", "asset", "market", "The arch", "--id", "arch", "--status", "archived")
	before := s.revisionOf("/api/revision")
	for _, request := range [][3]string{
		{"PUT", "/api/cast/mei", fmt.Sprintf(`{"revision":%q,"name":"Mine"}`, mei)},
		{"PUT", "/api/cast/mei", `{"name":"Mine"}`},
		{"DELETE", "/api/cast/mei", fmt.Sprintf(`{"revision":%q}`, mei)},
		{"PUT", "/api/spaces/market/canon", fmt.Sprintf(`{"revision":%q,"text":"Mine"}`, market.Revisions.Canon)},
		{"PUT", "/api/spaces/market/format", fmt.Sprintf(`{"revision":%q,"layout":"strip"}`, market.Revisions.Format)},
		{"PUT", founding, `{"decision":"Mine"}`},
		{"DELETE", founding, "{}"},
		{"POST", founding + "/restore", "{}"},
		{"POST", "/api/spaces/market/activate", `{"decision":"Mine"}`},
		{"POST", "/api/spaces/market/memory/rain/accept", "{}"},
		{"PUT", "/api/spaces/market/assets/arch", `{"from":"active","to":"canonical"}`},
	} {
		s.Do(request[0], request[1], request[2]).Want(409)
	}
	if s.revisionOf("/api/revision") != before {
		t.Error("a refused edit changed the studio")
	}
}

func TestServeNamesWhatIsWrongWithAChange(t *testing.T) {
	t.Parallel()
	s := newStudioBox(t).serve()
	before := s.revisionOf("/api/revision")
	format := getJSON[struct{ Revisions struct{ Format string } }](s, "/api/spaces/market").Revisions.Format
	for _, request := range [][4]string{
		{"POST", "/api/cast", `{"name":" "}`, "name is empty"},
		{"POST", "/api/cast", `{"name":"MEI"}`, "slug mei"},
		{"POST", "/api/cast", `{"name":"Bao","slug":"../bao"}`, "lower-case"},
		{"POST", "/api/cast", `{"name":"Bao",` + uploadJSON("notes.png", []byte("only text")) + "}", "notes.png: not a PNG"},
		{"POST", "/api/cast/mei/pictures", "{" + uploadJSON("empty.png", nil) + "}", "empty.png: the image file is empty"},
		{"POST", "/api/cast/mei/pictures", "{" + uploadJSON("cut.png", llmtest.PNG(8, 8, "a")[:50]) + "}", "cut.png: the image is broken"},
		{"POST", "/api/cast/mei/looks", `{"name":"rain"}`, "needs an outfit or a portrait"},
		{"POST", "/api/cast/mei/looks", `{"outfit":"a coat"}`, "can't name a look"},
		{"POST", "/api/spaces", `{"name":"Market"}`, "exists"},
		{"POST", "/api/spaces/market/episodes", `{"title":"\n"}`, "title is empty"},
		{"PUT", "/api/spaces/market/format", fmt.Sprintf(`{"revision":%q,"size":"huge"}`, format), "is not a size"},
	} {
		wantParts(t, s.Do(request[0], request[1], request[2]).Want(422).Text(), request[3])
	}
	for _, path := range []string{"/api/cast/bao/pictures", "/api/cast/..%2Fspaces/pictures", "/api/trash/..%2Flocks/restore"} {
		s.Do("POST", path, "{}").Want(404)
	}
	s.Do("DELETE", "/api/cast/mei", fmt.Sprintf(`{"revision":%q,"picture":"../../project.json"}`, s.revisionOf("/api/cast/mei"))).Want(404)
	if s.revisionOf("/api/revision") != before {
		t.Error("a refused change left something behind")
	}
}

func TestServeFiltersAsSearchDoes(t *testing.T) {
	t.Parallel()
	b := newStudioBox(t)
	b.run("character", "add", "bao", "--description", "A café's cat", "--tag", "animal")
	for slug, prompt := range map[string]string{"dawn": "The Café at dawn", "dusk": "夜市 at dusk", "noon": "A cafe at noon"} {
		b.write(".rind/artifacts/"+slug+"/20260101-100000/image.png", string(llmtest.PNG(8, 8, slug)))
		b.write(".rind/artifacts/"+slug+"/20260101-100000/prompt.txt", prompt)
	}
	s := b.serve()
	for _, c := range [][4]string{
		{"cast", "character", "boss", "mei"}, {"cast", "character", "CAFE", "bao"}, {"cast", "character", "tag:animal", "bao"},
		{"gallery", "artifact", "café", "dawn noon"}, {"gallery", "artifact", "cafe -noon", "dawn"}, {"gallery", "artifact", "夜市", "dusk"},
		{"spaces", "space", "mark", "market"},
	} {
		var filtered, searched []string
		for _, tile := range getJSON[struct{ Items []struct{ ID string } }](s, "/api/tiles/"+c[0]+"?q="+url.QueryEscape(c[2])).Items {
			filtered = append(filtered, tile.ID)
		}
		for _, found := range decoded[[]struct{ Slug string }](t, []byte(b.run("search", "--json", "kind:"+c[1]+" "+c[2]))) {
			searched = append(searched, found.Slug)
		}
		if want := strings.Fields(c[3]); !slices.Equal(filtered, want) || !slices.Equal(searched, want) {
			t.Errorf("%s: the filter finds %v, and search %v", c[2], filtered, searched)
		}
	}
	wantParts(t, s.Get("/api/tiles/gallery?page=9").Want(200).Text(), `"page":1,"pages":1`)
	wantParts(t, s.Get("/api/tiles/gallery?q=%22open").Want(400).Text(), "never closed")
	s.Get("/api/tiles/gallery?page=0").Want(400)
	s.Get("/api/tiles/other").Want(404)
}

func TestServeMakesAndKeepsThumbnails(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.run("init")
	b.write("tall.png", string(llmtest.PNG(500, 1000, "a")))
	b.write(".env.png", b.read("tall.png"))
	b.write("cut.png", b.read("tall.png")[:60])
	s := b.serve()
	wantSize := func(width, height int) {
		t.Helper()
		got, err := jpeg.DecodeConfig(s.Get("/api/image?path=tall.png&side=300").Want(200).Body)
		if err != nil || got.Width != width || got.Height != height {
			t.Errorf("the thumbnail is %dx%d: %v", got.Width, got.Height, err)
		}
	}
	wantSize(160, 320)
	b.write("tall.png", string(llmtest.PNG(100, 50, "b")))
	wantSize(100, 50)
	kept, _ := filepath.Glob(b.path(".rind/state/thumbnails/*"))
	if len(kept) != 1 {
		t.Fatalf("the cache has %v", kept)
	}
	b.write(kept[0], b.read(kept[0])+"from the cache")
	wantParts(t, s.Get("/api/image?path=tall.png&side=320").Text(), "from the cache")
	for query, status := range map[string]int{
		"tall.png&side=0": 400, "tall.png&side=1441": 400, "tall.png&side=big": 400, ".env.png&side=160": 404, "cut.png&side=160": 422,
	} {
		s.Get("/api/image?path=" + query).Want(status)
	}
}
