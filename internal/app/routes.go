package app

import (
	"io"
	"net/http"

	"github.com/trafny/trafny/internal/api"
	"github.com/trafny/trafny/internal/panel"
)

// Handler returns the routes of the node's roles.
func (a *App) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	if a.has(ServeRole) {
		a.Server.Mount(mux)
	}
	if a.has(PanelRole) {
		mux.Handle("/api/", api.New(api.Config{Manage: a.Manage, Log: a.config.Log}))
		mux.Handle("/", panel.New(panel.Config{Manage: a.Manage, Proxies: a.config.Proxies, Log: a.config.Log, Demo: a.config.DemoLogins}))
	}
	return mux
}
