package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/robots"
)

// Host is the crawler's standing with one site, whose www and bare names count as one server.
type Host struct {
	SiteID market.ID
	// DueAt is when a node may next take the host. It is zero with no work, and the lease's end under a lease.
	DueAt time.Time
	// Lease is the random number of the turn that holds the host, or 0.
	Lease int64
	// VisitedAt is the end of the latest request, and RestUntil the earliest start of the next.
	VisitedAt, RestUntil time.Time
	// DoubtUntil is RestUntil for URLs that were asked for only once.
	DoubtUntil time.Time
	// RecheckAt is set while the publisher waits for robots.txt to be read again.
	RecheckAt time.Time
	// Failures counts the latest requests in a row that the server could not handle.
	Failures int
	// MissShare is the recent share of new URLs that led to no new page.
	MissShare float64
	// Visits counts all requests.
	Visits int64
}

const hostColumns = "id, due_at, lease, visited_at, rest_until, doubt_until, recheck_at, failures, miss_share, visits"

var crawlHosts = newTable("crawl_hosts", hostColumns, func(h *Host) []any {
	return []any{
		&h.SiteID, millis{&h.DueAt}, &h.Lease, millis{&h.VisitedAt}, millis{&h.RestUntil}, millis{&h.DoubtUntil},
		millis{&h.RecheckAt}, &h.Failures, &h.MissShare, &h.Visits,
	}
})

// onPostgres returns a clause about row locks. SQLite, with its one writer, neither needs nor knows them.
func (r *Reader) onPostgres(clause string) string {
	if r.postgres {
		return clause
	}
	return ""
}

// LockHost returns a site's host, and keeps others from its pages and its frontier until the
// transaction ends. Lock several in the order of their ids. It is ErrNotFound if the site is gone.
func (tx *Tx) LockHost(ctx context.Context, site market.ID) (Host, error) {
	if err := tx.exec(ctx, `INSERT INTO crawl_hosts (id) SELECT id FROM sites WHERE id = ? ON CONFLICT (id) DO NOTHING`, site); err != nil {
		return Host{}, err
	}
	return one(ctx, &tx.Reader, crawlHosts.fields, crawlHosts.selectAll+` WHERE id = ?`+tx.onPostgres(` FOR UPDATE`), site)
}

// PutHost stores a host that LockHost returned.
func (tx *Tx) PutHost(ctx context.Context, host *Host) error { return crawlHosts.put(ctx, tx, host) }

// Hosts lists the hosts of all sites that the crawler has heard of.
func (r *Reader) Hosts(ctx context.Context) ([]Host, error) {
	return crawlHosts.list(ctx, r, filter{}, Paging{})
}

// WakeCrawlers tells the nodes that follow Store.Changed that there is new work.
func (tx *Tx) WakeCrawlers() { tx.noteChange(FrontierRecord, 0) }

// NextHostDue returns when a host can next be leased, or the zero time if there is no work.
func (r *Reader) NextHostDue(ctx context.Context) (time.Time, error) {
	return one(ctx, r, func(t *time.Time) []any { return []any{millis{t}} }, `SELECT MIN(due_at) FROM crawl_hosts WHERE due_at > 0`)
}

// LeaseHosts takes up to limit hosts that are due, or whose lease has run out, until a given time.
func (tx *Tx) LeaseHosts(ctx context.Context, lease int64, now, until time.Time, limit int) ([]Host, error) {
	return all(ctx, &tx.Reader, crawlHosts.fields, `WITH due AS MATERIALIZED (
			SELECT id FROM crawl_hosts WHERE due_at > 0 AND due_at <= ? ORDER BY due_at LIMIT ?`+tx.onPostgres(` FOR UPDATE SKIP LOCKED`)+`)
		UPDATE crawl_hosts SET lease = ?, due_at = ? WHERE id IN (SELECT id FROM due) RETURNING `+hostColumns, at(now), limit, lease, at(until))
}

// RenewLease extends a lease, and reports whether it was still held.
func (tx *Tx) RenewLease(ctx context.Context, host *Host, until time.Time) (bool, error) {
	n, err := tx.affected(ctx, `UPDATE crawl_hosts SET due_at = ? WHERE id = ? AND lease = ?`, at(until), host.SiteID, host.Lease)
	return n > 0, err
}

// RobotsFile is what is known of the robots.txt of one scheme, host and port.
type RobotsFile struct {
	SiteID             market.ID
	Origin             string
	TriedAt, ExpiresAt time.Time
	// Failures counts the latest tries in a row that got no usable answer. Cause and Detail explain the last.
	Failures      int
	Cause, Detail string
	// Good is the last usable answer.
	Good robots.Fetched
}

const robotsColumns = "site_id, origin, tried_at, expires_at, failures, cause, cause_detail, good_at, good_status, good_body"

func robotsFields(f *RobotsFile) []any {
	return []any{&f.SiteID, &f.Origin, millis{&f.TriedAt}, millis{&f.ExpiresAt}, &f.Failures, &f.Cause, &f.Detail, millis{&f.Good.At}, &f.Good.Status, &f.Good.Body}
}

// RobotsFiles returns a site's files by origin. There are at most four: www or bare, http or https.
func (r *Reader) RobotsFiles(ctx context.Context, site market.ID) (map[string]RobotsFile, error) {
	rows, err := all(ctx, r, robotsFields, `SELECT `+robotsColumns+` FROM robots_files WHERE site_id = ?`, site)
	files := map[string]RobotsFile{}
	for _, file := range rows {
		files[file.Origin] = file
	}
	return files, err
}

// PutRobotsFile adds or replaces a file.
func (tx *Tx) PutRobotsFile(ctx context.Context, file *RobotsFile) error {
	if err := tx.exec(ctx, `DELETE FROM robots_files WHERE site_id = ? AND origin = ?`, file.SiteID, file.Origin); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO robots_files (`+robotsColumns+`) VALUES (`+placeholders(10)+`)`, robotsFields(file)...)
}

// Visit is one request that the crawler made to a site.
type Visit struct {
	// PageID is the page for which it was made, or 0 for robots.txt.
	PageID market.ID `json:"-"`
	URL    string    `json:"url"`
	At     time.Time `json:"at"`
	// Status is the HTTP status, or 0 if no answer came.
	Status int `json:"status"`
	// Outcome is "read", "unchanged", "redirected" or the cause of a problem.
	Outcome string `json:"outcome"`
	Bytes   int    `json:"bytes"`
	TookMS  int64  `json:"took_ms"`
}

// keptVisits is how many of a site's latest visits are stored.
const keptVisits = 1000

const visitColumns = "page_id, url, at, status, outcome, bytes, took_ms"

func visitFields(v *Visit) []any {
	return []any{&v.PageID, &v.URL, millis{&v.At}, &v.Status, &v.Outcome, &v.Bytes, &v.TookMS}
}

// AddVisits logs visits and counts them in host, which the caller then stores.
func (tx *Tx) AddVisits(ctx context.Context, host *Host, visits []Visit) error {
	for _, visit := range visits {
		host.Visits++
		err := tx.exec(ctx, `INSERT INTO crawl_visits (`+visitColumns+`, site_id, number) VALUES (`+placeholders(9)+`)`,
			append(visitFields(&visit), host.SiteID, host.Visits)...)
		if err != nil {
			return err
		}
	}
	return tx.exec(ctx, `DELETE FROM crawl_visits WHERE site_id = ? AND number <= ?`, host.SiteID, host.Visits-keptVisits)
}

// Visits returns the latest visits to a site, newest first. A page other than 0 selects those made for it.
func (r *Reader) Visits(ctx context.Context, site, page market.ID, limit int) ([]Visit, error) {
	var f filter
	f.add(true, "site_id = ?", site)
	f.add(page != 0, "page_id = ?", page)
	return all(ctx, r, visitFields, `SELECT `+visitColumns+` FROM crawl_visits`+f.where()+` ORDER BY number DESC LIMIT ?`, append(f.args, limit)...)
}

// HostLoad is the work that one site gives the crawler, and the crawler gives it.
type HostLoad struct {
	SiteID market.ID `json:"site_id"`
	Host   string    `json:"host"`
	// Queued is how many pages wait, the oldest since WaitingSince.
	Queued       int       `json:"queued"`
	WaitingSince time.Time `json:"waiting_since,omitzero"`
	// Active is set while a node holds the host.
	Active bool `json:"active"`
	// RestUntil is the earliest time of the next request.
	RestUntil time.Time `json:"rest_until,omitzero"`
	// Failures is as in Host, and so is MissShare.
	Failures  int     `json:"failures"`
	MissShare float64 `json:"miss_share"`
	// Visits counts all requests, and the Recent fields sum up those of the stored ones that came after a time.
	Visits       int64 `json:"visits"`
	RecentVisits int   `json:"recent_visits"`
	RecentBytes  int64 `json:"recent_bytes"`
	RecentMS     int64 `json:"recent_ms"`
}

// HostLoads lists up to limit hosts, those with the longest queues and then the most recent visits first.
func (r *Reader) HostLoads(ctx context.Context, since time.Time, limit int) ([]HostLoad, error) {
	return all(ctx, r, func(l *HostLoad) []any {
		return []any{
			&l.SiteID, &l.Host, &l.Queued, millis{&l.WaitingSince}, &l.Active, millis{&l.RestUntil}, &l.Failures, &l.MissShare,
			&l.Visits, &l.RecentVisits, &l.RecentBytes, &l.RecentMS,
		}
	}, `SELECT h.id, sites.host, COALESCE(q.n, 0) AS queued, q.oldest, h.lease <> 0, h.rest_until, h.failures, h.miss_share,
			h.visits, COALESCE(v.n, 0) AS recent, CAST(COALESCE(v.bytes, 0) AS BIGINT), CAST(COALESCE(v.ms, 0) AS BIGINT)
		FROM crawl_hosts AS h JOIN sites ON sites.id = h.id
		LEFT JOIN (SELECT site_id, COUNT(*) AS n, MIN(created_at) AS oldest FROM frontier GROUP BY site_id) AS q ON q.site_id = h.id
		LEFT JOIN (SELECT site_id, COUNT(*) AS n, SUM(bytes) AS bytes, SUM(took_ms) AS ms FROM crawl_visits
			WHERE site_id IN (SELECT id FROM crawl_hosts WHERE visited_at >= ?) AND at >= ? GROUP BY site_id) AS v ON v.site_id = h.id
		ORDER BY queued DESC, recent DESC, h.id LIMIT ?`, at(since), at(since), limit)
}
