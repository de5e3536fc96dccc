package app

import (
	"context"
	"net/http"
	"net/http/pprof"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// timeRequests makes the classes record how long answers take. It must run before any request.
func (a *App) timeRequests() {
	a.durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "trafny_request_seconds", Help: "The time in the handler.", Buckets: prometheus.ExponentialBuckets(25e-6, 4, 10),
	}, []string{"lane"})
	for _, class := range a.classes.all() {
		class.Took = a.durations.WithLabelValues(class.Name).Observe
	}
}

// privateHandler answers the private listener.
func (a *App) privateHandler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), a.durations, collector{a})
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /readyz", a.readyz)
	// pprof.Cmdline is left out: the command line may hold passwords.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}

// collector reads the parts' own counts when it is scraped.
type collector struct{ app *App }

// Describe sends nothing, since which metrics there are depends on the roles.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	c.app.measureNode(out)
	c.app.measureLedger(out)
	c.app.measureCrawler(out)
	if c.app.Server != nil {
		c.app.measureServing(out)
	}
}

type samples chan<- prometheus.Metric

// add sends a sample with at most one label, given as its name and value. A name that ends in _total is a counter's.
func add[N int | int64 | float64](out samples, name, help string, value N, label ...string) {
	kind := prometheus.GaugeValue
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	half := len(label) / 2
	out <- prometheus.MustNewConstMetric(prometheus.NewDesc("trafny_"+name, help, label[:half], nil), kind, float64(value), label[half:]...)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (a *App) measureNode(out samples) {
	add(out, "build_info", "The release.", 1, "version", Version)
	add(out, "model_in_use", "Whether matching has the model.", oneIf(a.config.Matcher.UsesModel()))
	add(out, "database_up", "Whether the database answers.", oneIf(!a.health.databaseAway.Load()))
	for job, count := range a.jobs.Panics() {
		add(out, "panics_total", "Panics in background work that the node recovered from.", count, "job", job)
	}
	pool := a.Store.Pool()
	add(out, "database_connections", "Connections in use.", pool.InUse)
	add(out, "database_wait_seconds_total", "Time spent waiting for a connection.", pool.WaitDuration.Seconds())
	if a.config.TLS != nil {
		add(out, "certificate_expiry_seconds", "When the certificate ends, in Unix time.", a.health.certificateExpiry.Load())
	}
	limiter := a.limiter.Stats()
	add(out, "connections", "Open connections of clients.", limiter.Connections)
	add(out, "connections_refused_total", "Connections that found no room.", limiter.Refused)
	add(out, "connections_evicted_total", "Quiet connections closed to make room.", limiter.Evicted)
	add(out, "queue_wait_seconds", "How long a request waits for a core.", limiter.Wait.Seconds())
	add(out, "page_loads_shed_total", "Pages that were not loaded because of overload.", limiter.Shed)
	for _, class := range a.classes.all() {
		busy, shed := class.Stats()
		add(out, "requests_under_way", "Requests being answered.", busy, "lane", class.Name)
		add(out, "requests_shed_total", "Requests that found no room in their class.", shed, "lane", class.Name)
	}
}

func (a *App) measureLedger(out samples) {
	stats := a.Ledger.Stats()
	add(out, "views_total", "Views counted.", stats.Views)
	add(out, "clicks_total", "Clicks counted.", stats.Clicks)
	add(out, "spent_micros_total", "Money billed.", int64(stats.Spent))
	add(out, "ledger_commits_total", "Billing transactions.", stats.Commits)
	for reason, count := range stats.Rejected {
		add(out, "events_rejected_total", "Views and clicks that were not billed.", count, "reason", string(reason))
	}
	add(out, "events_spooled_total", "Events that waited in the spool.", stats.Spooled)
	add(out, "events_refused_total", "Events that could not be written down.", stats.Refused)
	add(out, "spooling", "Whether events are going to the spool.", oneIf(stats.Away))
	add(out, "spool_bytes", "The size of the spool.", stats.SpoolBytes)
	add(out, "request_counts_waiting", "Report counts that are only in memory.", stats.WaitingCounts)
	add(out, "request_counts_dropped_total", "Requests that reports will miss.", stats.DroppedCounts)
}

func (a *App) measureCrawler(out samples) {
	stats := a.Crawler.Stats()
	add(out, "crawl_noticed_total", "Pages that ad requests reported.", stats.Noticed)
	add(out, "crawl_shed_total", "Reported pages that found no room.", stats.Shed)
	add(out, "crawl_requests_total", "Requests to sites.", stats.Requests)
	add(out, "crawl_bytes_total", "Bytes read from sites.", stats.Bytes)
	add(out, "crawl_reprofiled_total", "Profiles made again from stored text.", stats.Reprofiled)
	add(out, "crawl_active_hosts", "Hosts being fetched from.", stats.Active)
	for outcome, count := range stats.Outcomes {
		add(out, "crawl_outcomes_total", "Attempts at pages.", count, "outcome", outcome)
	}
	if !a.has(CrawlRole) {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if queued, err := a.Store.QueueLength(ctx); err == nil {
		add(out, "crawl_queue", "Pages that wait, in the whole network.", queued)
	}
}

func (a *App) measureServing(out samples) {
	served, held := a.Server.Stats(), a.Catalog.Stats()
	for level, count := range served.Decisions {
		add(out, "decisions_total", "Ad requests answered.", count, "context", string(level))
	}
	add(out, "slots_total", "Slots asked for.", served.Slots)
	add(out, "slots_filled_total", "Slots given an ad.", served.Filled)
	add(out, "catalog_sites", "Sites in memory.", held.Sites)
	add(out, "catalog_ads", "Running ads in memory.", held.Ads)
	add(out, "catalog_pages", "Pages in memory.", held.Pages)
	add(out, "catalog_summaries", "Summaries of pages that have left memory.", held.Summaries)
	add(out, "catalog_age_seconds", "The time since the node last heard from the database.", a.config.Now().Sub(held.SyncedAt).Seconds())
}
