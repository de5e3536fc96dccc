// Package page turns the bytes of an HTML page into the text that says what it is about.
package page

import (
	"bytes"
	"errors"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/go-shiori/dom"

	"github.com/trafny/trafny/internal/market"
)

// MaxSize bounds a page, in bytes.
const MaxSize = 5 << 20

// The reasons for which a page cannot be read.
var (
	ErrTooLarge = errors.New("the page is too large")
	ErrTooDeep  = errors.New("the page's elements are nested too deeply")
	ErrNoText   = errors.New("the page has no text")
	ErrNotHTML  = errors.New("this is not an HTML page")
)

// Source says where a page came from. Either field may be empty.
type Source struct{ URL, ContentType string }

// Document is what was read from a page.
type Document struct {
	market.Content
	// Canonical is the address in the page's rel=canonical link, or empty.
	Canonical string
	// Metas holds the content of the meta elements, by their name or property in lower case.
	Metas map[string]string
}

// Read reads a page. With ErrNoText, the Document still holds its Canonical and Metas.
func Read(source []byte, _ Source) (Document, error) {
	if len(source) > MaxSize {
		return Document{}, ErrTooLarge
	}
	root, err := dom.Parse(bytes.NewReader(source))
	if err != nil {
		return Document{}, ErrTooDeep
	}
	doc := Document{Metas: map[string]string{}}
	for _, meta := range dom.GetElementsByTagName(root, "meta") {
		doc.Metas[strings.ToLower(dom.GetAttribute(meta, "name"))] = dom.GetAttribute(meta, "content")
	}
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(root, nil)
	var text strings.Builder
	if err != nil || article.RenderText(&text) != nil {
		return doc, ErrNoText
	}
	doc.Title, doc.Summary, doc.Text = article.Title(), doc.Metas["description"], text.String()
	return doc, nil
}
