package app

import (
	"net/http"
	"strings"

	"github.com/trafny/trafny/internal/gate"
)

const (
	// maxPublicBody allows for a beacon with a few bytes. No public route reads a body.
	maxPublicBody = 4 << 10
	pictureWidth  = 256
	panelWidth    = 128
)

// lanes sort requests by kind.
type lanes struct {
	ads, views, clicks, pictures, static, panel gate.Lane
}

func (l *lanes) init(connections int64) {
	l.ads = gate.Lane{Name: "ads", Width: connections / 2, MaxBody: maxPublicBody}
	l.views = gate.Lane{Name: "views", Width: connections / 2, MaxBody: maxPublicBody}
	l.pictures = gate.Lane{Name: "pictures", Width: pictureWidth, MaxBody: maxPublicBody}
	l.panel = gate.Lane{Name: "panel", Width: panelWidth}
	// A reader who clicked is never turned away, and what is static costs no more than a refusal.
	l.clicks = gate.Lane{Name: "clicks", MaxBody: maxPublicBody}
	l.static = gate.Lane{Name: "static", MaxBody: maxPublicBody}
}

func (l *lanes) all() []*gate.Lane {
	return []*gate.Lane{&l.ads, &l.views, &l.clicks, &l.pictures, &l.static, &l.panel}
}

func (l *lanes) of(path string) *gate.Lane {
	switch {
	case path == "/v1/ads", path == "/v1/context":
		return &l.ads
	case strings.HasPrefix(path, "/v1/view/"):
		return &l.views
	case strings.HasPrefix(path, "/v1/click/"):
		return &l.clicks
	case strings.HasPrefix(path, "/v1/pictures/"):
		return &l.pictures
	case path == "/tag.js", path == "/auto.js", path == "/healthz", path == "/readyz":
		return &l.static
	}
	return &l.panel
}

func (l *lanes) guard(routes http.Handler) http.Handler {
	spacious := gate.Spacious(routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if lane := l.of(r.URL.Path); lane == &l.panel {
			lane.Serve(spacious, w, r)
		} else {
			lane.Serve(routes, w, r)
		}
	})
}
