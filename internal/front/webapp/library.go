package webapp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/library"
)

// itemRoutes serves the characters, or the references.
type itemRoutes struct {
	site *Site
	kind library.Kind
}

func (s *Site) addLibraryRoutes(api *http.ServeMux) {
	for path, kind := range map[string]library.Kind{"/api/cast": library.Character, "/api/references": library.Reference} {
		items := itemRoutes{s, kind}
		api.Handle("GET "+path, view(items.list))
		api.Handle("GET "+path+"/{slug}", view(items.show))
		api.Handle("POST "+path, s.inProject(change(items.add)))
		api.Handle("PUT "+path+"/{slug}", s.inProject(change(items.edit)))
		api.Handle("DELETE "+path+"/{slug}", s.inProject(change(items.remove)))
		api.Handle("POST "+path+"/{slug}/pictures", s.inProject(change(items.addPictures)))
	}
	api.Handle("POST /api/cast/{slug}/looks", s.inProject(change(s.addLook)))
	api.Handle("POST /api/trash/{receipt}/restore", s.inProject(change(s.restore)))
}

func (s *Site) library() library.Store { return library.Store{Home: s.home()} }

// short returns paths from the project's root.
func (s *Site) short(paths []string) []string {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i], _ = s.home().Rel(path)
	}
	return short
}

type itemView struct {
	library.Item
	Images []string `json:"images,omitempty"`
}

func (i itemRoutes) list(*http.Request) (*listing[itemView], error) {
	l, home := list[itemView](i.site)
	items, err := library.Store{Home: home}.List(i.kind)
	for _, item := range items {
		l.Items = append(l.Items, itemView{item, i.site.short(item.Images())})
	}
	return l, err
}

type itemDetail struct {
	itemView
	Looks    []lookView `json:"looks,omitempty"`
	Revision string     `json:"revision"`
}

type lookView struct {
	Name   string   `json:"name"`
	Outfit string   `json:"outfit"`
	Images []string `json:"images"`
}

// detail takes what a store's method returns.
func (s *Site) detail(it library.Item, err error) (itemDetail, error) {
	if err != nil {
		return itemDetail{}, err
	}
	// The revision is taken first, so that it is never newer than what is shown.
	d := itemDetail{Revision: it.Revision()}
	d.itemView = itemView{it, s.short(it.Images())}
	for _, look := range it.Looks() {
		d.Looks = append(d.Looks, lookView{look.Name, look.Outfit, s.short(look.Images)})
	}
	return d, nil
}

func (i itemRoutes) show(r *http.Request) (itemDetail, error) {
	return i.site.detail(i.site.library().At(i.kind, r.PathValue("slug")))
}

// itemFields are as a form has them. One that is left out stays as it is, and commas part tags and aliases.
type itemFields struct {
	Name        *string `json:"name"`
	Description *string `json:"description"`
	Tags        *string `json:"tags"`
	Aliases     *string `json:"aliases"`
	Role        *string `json:"role"`
	Identity    *string `json:"identity"`
	Style       *string `json:"style"`
	Avoid       *string `json:"avoid"`
	Outfit      *string `json:"outfit"`
	Voice       *string `json:"voice"`
}

func (f itemFields) change() library.Change {
	c := library.Change{
		Name: f.Name, Description: f.Description, Role: f.Role, Identity: f.Identity,
		Style: f.Style, Avoid: f.Avoid, Outfit: f.Outfit, Voice: f.Voice,
	}
	if f.Tags != nil {
		c.Tags = []string{*f.Tags}
	}
	if f.Aliases != nil {
		c.Aliases = []string{*f.Aliases}
	}
	return c
}

// slugFor returns the slug that was typed, or else one made of the name.
func slugFor(typed, name string) (string, error) {
	typed, name = strings.TrimSpace(typed), strings.TrimSpace(name)
	if typed == "" && name == "" {
		return "", errors.New("the name is empty; give one")
	}
	return cmp.Or(typed, slug.From(name)), nil
}

type newItem struct {
	itemFields
	Slug     string           `json:"slug"`
	Pictures []library.Upload `json:"pictures"`
}

func (i itemRoutes) add(r *http.Request, in newItem) (itemDetail, error) {
	name, err := slugFor(in.Slug, *cmp.Or(in.Name, new("")))
	if err != nil {
		return itemDetail{}, err
	}
	c := in.change()
	c.Uploads = in.Pictures
	defer i.site.noteVoice(r, c.Voice)
	it, err := i.site.library().Add(i.kind, name, c)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("there is a %s with the slug %s; edit that one, or give another name or slug", i.kind, name)
	}
	return i.site.detail(it, err)
}

type itemEdit struct {
	itemFields
	Revision string `json:"revision"`
	// Look is the one that Outfit and Default are for, and Default the file name of the picture to put first.
	Look    string `json:"look"`
	Default string `json:"default"`
}

func (i itemRoutes) edit(r *http.Request, in itemEdit) (itemDetail, error) {
	c := in.change()
	c.Look, c.Default = in.Look, in.Default
	defer i.site.noteVoice(r, c.Voice)
	return i.site.detail(i.site.library().Edit(i.kind, r.PathValue("slug"), in.Revision, c))
}

type newPictures struct {
	Look     string           `json:"look"`
	Pictures []library.Upload `json:"pictures"`
}

func (i itemRoutes) addPictures(r *http.Request, in newPictures) (itemDetail, error) {
	return i.site.detail(i.site.library().AddPictures(i.kind, r.PathValue("slug"), in.Look, in.Pictures))
}

type newLook struct {
	Name     string           `json:"name"`
	Outfit   string           `json:"outfit"`
	Pictures []library.Upload `json:"pictures"`
}

func (s *Site) addLook(r *http.Request, in newLook) (itemDetail, error) {
	return s.detail(s.library().AddLook(r.PathValue("slug"), in.Name, in.Outfit, in.Pictures))
}

type itemRemoval struct {
	Revision string `json:"revision"`
	Look     string `json:"look"`
	Picture  string `json:"picture"`
}

type removed struct {
	Receipt string `json:"receipt"`
	// Episodes are the titles of those whose storyboards use what was removed.
	Episodes []string `json:"episodes,omitempty"`
}

func (i itemRoutes) remove(r *http.Request, in itemRemoval) (removed, error) {
	var episodes []string
	if in.Picture == "" {
		episodes = i.episodesUsing(r.PathValue("slug"), in.Look)
	}
	receipt, err := i.site.library().Discard(i.kind, r.PathValue("slug"), in.Revision, library.Part{Look: in.Look, Picture: in.Picture})
	return removed{receipt, episodes}, err
}

func (s *Site) restore(r *http.Request, _ nothing) (nothing, error) {
	return nothing{}, s.library().Restore(r.PathValue("receipt"))
}
