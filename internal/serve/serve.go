// Package serve is the public face of the network: the tag, ad and context
// requests, views, clicks and pictures. It sets no cookie, and neither stores
// nor logs anything that identifies a reader.
package serve

import (
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/trafny/trafny/internal/creative/gallery"
	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/catalog"
	"github.com/trafny/trafny/internal/serve/decide"
	"github.com/trafny/trafny/internal/serve/geo"
	"github.com/trafny/trafny/internal/serve/traffic"
)

// Config is what a Server needs.
type Config struct {
	Decider *decide.Decider
	Ledger  *ledger.Ledger
	Gallery *gallery.Gallery
	Locator *geo.Locator
	Proxies traffic.Proxies
	Limits  traffic.Limits
	// PublicURL starts every link in a reply. Empty means the address to which the request was sent.
	PublicURL string
	Now       func() time.Time
	Log       *slog.Logger
}

// Server answers the public routes.
type Server struct {
	// Clicks counts the clicks that look like people's, for the operator's alerts.
	Clicks traffic.ClickWatch

	config      Config
	catalog     *catalog.Catalog
	browsers    traffic.Browsers
	renderedAds renderedAds
	limiter     *traffic.Limiter
	// decisions counts ad requests by the depth of their context.
	decisions     []atomic.Int64
	slots, filled atomic.Int64
}

// New returns a server.
func New(config Config) *Server {
	return &Server{
		config: config, catalog: config.Decider.Catalog, limiter: traffic.NewLimiter(config.Limits),
		decisions: make([]atomic.Int64, len(market.ContextLevels)),
	}
}

// Mount adds the public routes to a mux. It returns a handler that does what
// the mux does, but spares ad requests and views the search for their route.
func (s *Server) Mount(mux *http.ServeMux) http.Handler {
	const adsRoute, viewRoute = "GET /v1/ads", "POST " + viewPath + "{token}"
	mux.HandleFunc(adsRoute, s.ads)
	mux.HandleFunc("GET /v1/context", s.context)
	mux.HandleFunc("GET /v1/placement", s.placement)
	mux.HandleFunc(viewRoute, s.view)
	mux.HandleFunc("GET "+clickPath+"{token}", s.click)
	mux.HandleFunc("GET "+picturePath+"{ad}/{picture}", s.picture)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch token, isView := strings.CutPrefix(r.URL.Path, viewPath); {
		case r.Method == http.MethodGet && r.URL.Path == "/v1/ads":
			r.Pattern = adsRoute
			s.ads(w, r)
		case r.Method == http.MethodPost && isView && token != "" && !strings.Contains(token, "/"):
			r.Pattern = viewRoute
			s.view(w, r)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// Served returns how many slots have been asked for since the server started.
func (s *Server) Served() int64 { return s.slots.Load() }

// Stats counts what a server has answered since it started.
type Stats struct {
	Decisions     map[market.Context]int64
	Slots, Filled int64
}

// Stats returns the server's counts, for metrics.
func (s *Server) Stats() Stats {
	stats := Stats{Decisions: map[market.Context]int64{}, Slots: s.slots.Load(), Filled: s.filled.Load()}
	for depth, context := range market.ContextLevels {
		stats.Decisions[context] = s.decisions[depth].Load()
	}
	return stats
}
