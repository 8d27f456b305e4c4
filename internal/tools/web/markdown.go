package web

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// markdownInTime returns when ctx ends, which the converter doesn't.
func markdownInTime(ctx context.Context, source string, address *url.URL) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		// Out here nothing else would keep an odd page from ending the process.
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("%v", cause)
			}
		}()
		var err error
		text, err = markdown(source, address)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("the page's HTML can't be read: %w; try another page", err)
		}
		return text, nil
	}
}

func markdown(source string, address *url.URL) (string, error) {
	document, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return "", err
	}
	title, linkBase := readHead(document, address)
	prune(document)
	// Padding would spend tokens on lining columns up.
	tables := table.NewTablePlugin(
		table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
	)
	convert := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), tables))
	converted, err := convert.ConvertNode(document, converter.WithDomain(linkBase.String()))
	text := string(converted)
	if title != "" && text != "" && !strings.HasPrefix(text, "# ") {
		text = "# " + title + "\n\n" + text
	}
	return text, err
}

// readHead returns the page's title, and the address that its links are relative to.
func readHead(document *html.Node, address *url.URL) (title string, linkBase *url.URL) {
	linkBase = address
	for node := range document.Descendants() {
		switch {
		case node.Type != html.ElementNode || node.Parent.Data != "head":
		case node.Data == "title" && node.FirstChild != nil:
			title = strings.Join(strings.Fields(node.FirstChild.Data), " ")
		case node.Data == "base":
			if resolved, err := address.Parse(attribute(node, "href")); err == nil {
				linkBase = resolved
			}
		}
	}
	return title, linkBase
}

// prune removes what isn't the page's content. The converter drops scripts and styles itself.
func prune(parent *html.Node) {
	for _, node := range slices.Collect(parent.ChildNodes()) {
		if isClutter(node) {
			parent.RemoveChild(node)
		} else {
			prune(node)
		}
	}
}

func isClutter(node *html.Node) bool {
	if node.Type != html.ElementNode {
		return false
	}
	switch node.Data {
	case "nav", "svg", "template", "select", "dialog":
		return true
	case "footer":
		return node.Parent.Data == "body"
	case "img":
		return strings.HasPrefix(attribute(node, "src"), "data:")
	}
	return slices.Contains([]string{"navigation", "search", "contentinfo"}, attribute(node, "role"))
}

func attribute(node *html.Node, name string) string {
	for _, attr := range node.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}
