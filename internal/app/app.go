// Package app wires the parts of a node together, starts them and shuts them down.
package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/trafny/trafny/internal/app/datadir"
	"github.com/trafny/trafny/internal/app/jobs"
	"github.com/trafny/trafny/internal/app/loadshed"
	"github.com/trafny/trafny/internal/checkout"
	"github.com/trafny/trafny/internal/crawl"
	"github.com/trafny/trafny/internal/crawl/fetch"
	"github.com/trafny/trafny/internal/creative/gallery"
	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/mail"
	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/panel"
	"github.com/trafny/trafny/internal/serve"
	"github.com/trafny/trafny/internal/serve/catalog"
	"github.com/trafny/trafny/internal/serve/decide"
	"github.com/trafny/trafny/internal/serve/geo"
	"github.com/trafny/trafny/internal/serve/traffic"
	"github.com/trafny/trafny/internal/store"
)

// Role is a part of the work that a node takes on.
type Role string

// The roles.
const (
	// ServeRole answers readers: the tag, ads, views and clicks.
	ServeRole Role = "serve"
	// CrawlRole reads pages, and does the other background work that needs the model or the web.
	CrawlRole Role = "crawl"
	// PanelRole answers the panel and the API.
	PanelRole Role = "panel"
)

// AllRoles is what a single node does.
var AllRoles = []Role{ServeRole, CrawlRole, PanelRole}

const (
	// DefaultMemory is in MB, and suits a server with 1 GB.
	DefaultMemory = 900
	// idleMemory, in MB, is what the binary, the terms, SQLite's caches and the Go runtime take.
	idleMemory = 150
	// A connection takes about 32 kB, and twice that with the longest headers. So connections get a quarter of the other memory, and at worst under two thirds.
	connectionsPerMB = 9
	// Pages get a sixth. With more, the collector runs so often that it costs more than the loads that are spared.
	pagesShare = 6
)

// Config describes a node. Only Matcher and one of DataDir and Database are needed.
type Config struct {
	// DataDir holds the SQLite database, unless Database names a PostgreSQL one, and the spool of events.
	DataDir, Database string
	// Roles is empty for a command that only works on the data.
	Roles   []Role
	Network Network
	// LocalURL stands in for Network.PublicURL, where none is set, in links that no request gives a host for.
	LocalURL string
	Matcher  *topic.Matcher
	// AddModel, if set, gives Matcher its model. It runs in the background once the node serves.
	AddModel func(ctx context.Context) error

	CrawlPrivate []netip.Prefix
	CrawlGap     time.Duration
	OutsideURL   string
	// Resolver looks up the TXT records that verify a site. Nil means the system's.
	Resolver *net.Resolver

	// Proxies is traffic.Loopback if it is empty.
	Proxies traffic.Proxies
	Limits  traffic.Limits
	Geo     geo.Config
	Mail    *mail.Sender
	// Stripe is nil unless the network takes cards.
	Stripe *checkout.Client

	// Memory is what the node may use, in MB. The pages held and the connections kept follow from it. Zero means DefaultMemory.
	Memory int64
	// SpoolSize bounds the events that wait for the database, in bytes. Zero means ledger.DefaultSpoolSize.
	SpoolSize int64
	// Drain is how long a node that was told to stop goes on serving while /readyz turns readers away.
	Drain time.Duration
	// Metrics, if set, is where Serve offers /metrics and /debug/pprof/. It must be private.
	Metrics net.Listener
	// TLS, if set, makes Serve speak HTTPS.
	TLS *AutoTLS

	// DemoLogins are offered on the sign-in page, and mark the panel's figures as sample data.
	DemoLogins []panel.DemoLogin

	Now func() time.Time
	Log *slog.Logger
}

// App is an open node. Its parts are exported for the command line, the demo and tests.
type App struct {
	Store   *store.Store
	Ledger  *ledger.Ledger
	Crawler *crawl.Crawler
	Manage  *manage.Services
	// Catalog and Server are nil on a node that neither serves nor has the panel.
	Catalog *catalog.Catalog
	Server  *serve.Server

	config  Config
	jobs    *jobs.Runner
	locator *geo.Locator
	limiter *loadshed.Limiter
	classes classes
	health  health
	proxies traffic.ProxyWatch
	// durations is nil unless metrics are offered.
	durations *prometheus.HistogramVec
	// spool is nil without the serve role.
	spool *datadir.Spool
	// held is what Close closes, last first.
	held []io.Closer
}

// Open opens the database and makes the node's parts. Nothing runs until Serve. The App must be closed.
func Open(ctx context.Context, config Config) (*App, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.Limits = cmp.Or(config.Limits, traffic.DefaultLimits)
	if len(config.Proxies) == 0 {
		config.Proxies = traffic.Loopback
	}
	config.Memory = cmp.Or(config.Memory, DefaultMemory)
	connections := (config.Memory - idleMemory) * connectionsPerMB
	a := &App{config: config, jobs: jobs.NewRunner(config.Log), limiter: loadshed.New(int(connections))}
	a.proxies.Proxies = config.Proxies
	a.classes.init(connections)
	if config.Metrics != nil {
		a.timeRequests()
	}
	err := a.openData(ctx)
	if err == nil {
		err = a.assemble(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) openData(ctx context.Context) (err error) {
	c := &a.config
	if len(c.Roles) > 0 && c.Database == "" {
		running, err := datadir.Share(c.DataDir)
		if err != nil {
			return err
		}
		a.held = append(a.held, running)
	}
	if a.Store, err = OpenStore(ctx, c.DataDir, c.Database); err != nil {
		return err
	}
	a.held = append(a.held, a.Store)
	if a.has(ServeRole) {
		if a.spool, err = datadir.TakeSpool(c.DataDir); err != nil {
			return err
		}
		a.held = append(a.held, a.spool)
	}
	return nil
}

// OpenStore opens the PostgreSQL database if one is named, and else the SQLite one in the data folder.
func OpenStore(ctx context.Context, dataDir, database string) (*store.Store, error) {
	if database != "" {
		return store.OpenPostgres(ctx, database)
	}
	return store.OpenSQLite(ctx, dataDir)
}

func (a *App) served() int64 {
	if a.Server == nil {
		return 0
	}
	return a.Server.Served()
}

func (a *App) has(role Role) bool { return slices.Contains(a.config.Roles, role) }

func (a *App) assemble(ctx context.Context) error {
	c := &a.config
	zone, err := a.settleNetwork(ctx)
	if err != nil {
		return err
	}
	if c.TLS != nil {
		if _, err := TLSHost(c.Network.PublicURL); err != nil {
			return err
		}
	}
	publicURL := a.PublicURL()
	client := fetch.New(fetch.Config{UserAgent: fetch.UserAgent(Version, publicURL), Private: c.CrawlPrivate})
	a.Crawler = crawl.New(crawl.Config{
		Store: a.Store, Fetch: client, Matcher: c.Matcher, Now: c.Now, Log: c.Log, Zone: zone, PublicURL: publicURL, Gap: c.CrawlGap, OutsideURL: c.OutsideURL,
		Resolver: c.Resolver, Served: a.served, Jobs: a.jobs,
	})
	books := ledger.Config{Store: a.Store, Now: c.Now, Log: c.Log, Zone: zone, Jobs: a.jobs}
	if a.has(ServeRole) {
		books.SpoolDir, books.SpoolSize = a.spool.Dir, c.SpoolSize
	}
	if a.Ledger, err = ledger.New(books); err != nil {
		return err
	}
	pictures := gallery.New(a.Store, client, c.Now)
	decider, err := a.assembleServing(ctx, zone, pictures)
	if err != nil {
		return err
	}
	a.Manage = manage.New(manage.Config{
		Store: a.Store, Matcher: c.Matcher, Mail: c.Mail, Now: c.Now, Log: c.Log, PublicURL: publicURL, Currency: c.Network.Currency, Zone: zone,
		Crawler: a.Crawler, Fetch: client, Decider: decider, Gallery: pictures, Jobs: a.jobs, Stripe: c.Stripe,
	})
	if a.has(ServeRole) {
		return a.Manage.Campaigns.NotePlaces(ctx, a.locator, false)
	}
	return nil
}

func (a *App) assembleServing(ctx context.Context, zone *time.Location, pictures *gallery.Gallery) (decider *decide.Decider, err error) {
	if !a.has(ServeRole) && !a.has(PanelRole) {
		return nil, nil
	}
	c := &a.config
	a.Catalog, err = catalog.Load(ctx, catalog.Config{
		Store: a.Store, Matcher: c.Matcher, Now: c.Now, Zone: zone, Log: c.Log, PageMemory: c.Memory << 20 / pagesShare, Overloaded: a.limiter.Overloaded,
		Jobs: a.jobs,
	})
	if err != nil {
		return nil, err
	}
	if a.locator, err = geo.Open(c.Geo); err != nil {
		return nil, err
	}
	a.held = append(a.held, a.locator)
	decider = &decide.Decider{Catalog: a.Catalog, Notice: a.Crawler.Notice, NoticeChange: a.Crawler.NoticeChange}
	a.Server = serve.New(serve.Config{
		Decider: decider, Ledger: a.Ledger, Gallery: pictures, Locator: a.locator, Proxies: c.Proxies, Limits: c.Limits,
		PublicURL: c.Network.PublicURL, Now: c.Now, Log: c.Log,
	})
	return decider, nil
}

// Close closes what Open opened. Serve must have returned.
func (a *App) Close() error {
	var err error
	for _, part := range slices.Backward(a.held) {
		err = errors.Join(err, part.Close())
	}
	return err
}
