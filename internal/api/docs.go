package api

import (
	"cmp"
	_ "embed" // the docs page
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

//go:embed docs.html
var docsPage string

func (a *API) docsRoutes() {
	a.serveMade("GET /api/openapi.json", "application/json", func() ([]byte, error) { return json.Marshal(a.huma.OpenAPI()) })
	a.serveMade("GET /api/docs", "text/html; charset=utf-8", a.renderDocs)
}

// serveMade serves, to anyone, a document that is made when it is first asked for.
func (a *API) serveMade(pattern, contentType string, build func() ([]byte, error)) {
	build = sync.OnceValues(build)
	a.routes = append(a.routes, pattern)
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		document, err := build()
		if err != nil {
			a.refuse(w, r, err)
			return
		}
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'")
		_, _ = w.Write(document) // it fails only if the client has gone
	})
}

type docsSection struct {
	Title      string
	Operations []*huma.Operation
}

// renderDocs draws the OpenAPI description as one page with no script, in the panel's style.
func (a *API) renderDocs() ([]byte, error) {
	var sections []docsSection
	for _, op := range a.operations {
		i := slices.IndexFunc(sections, func(s docsSection) bool { return s.Title == op.Tags[0] })
		if i < 0 {
			i, sections = len(sections), append(sections, docsSection{Title: op.Tags[0]})
		}
		sections[i].Operations = append(sections[i].Operations, op)
	}
	page, err := template.New("docs").Funcs(template.FuncMap{"type": describeType, "has": slices.Contains[[]string]}).Parse(docsPage)
	if err != nil {
		return nil, err
	}
	spec := a.huma.OpenAPI()
	var out strings.Builder
	err = page.Execute(&out, map[string]any{"Spec": spec, "Sections": sections, "Types": spec.Components.Schemas.Map()})
	return []byte(out.String()), err
}

// docsType is a schema in a few words, and the named type that they link to, if any.
type docsType struct{ Words, Name string }

func describeType(schema *huma.Schema) docsType {
	switch {
	case schema == nil:
		return docsType{}
	case schema.Ref != "":
		return docsType{Name: path.Base(schema.Ref)}
	case schema.Items != nil:
		item := describeType(schema.Items)
		return docsType{"list of " + item.Words, item.Name}
	case len(schema.Enum) > 0:
		var values []string
		for _, value := range schema.Enum {
			values = append(values, fmt.Sprint(value))
		}
		return docsType{Words: strings.Join(values, " | ")}
	case schema.Type == huma.TypeString:
		return docsType{Words: cmp.Or(schema.Format, schema.Type)}
	}
	return docsType{Words: schema.Type}
}
