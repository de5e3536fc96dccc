package market

import "time"

// Feed is a shop's list of products, each of which becomes an ad of one campaign.
type Feed struct {
	ID         ID `json:"id"`
	AccountID  ID `json:"account_id"`
	CampaignID ID `json:"campaign_id"`
	// Source is a URL or, for a feed that the operator added, the full path of a file.
	Source   string `json:"source"`
	Encoding string `json:"encoding,omitempty"`
	// Trusted is set when the operator gave Source. Only then does --crawl-private apply to it and its pictures.
	Trusted bool `json:"-"`
	// Review is given once, and holds for every product that the feed brings later.
	Review       Review `json:"review"`
	ReviewNote   string `json:"review_note,omitempty"`
	RefreshHours int    `json:"refresh_hours"`
	// DueAt is the time of the next refresh, and while one runs, the end of its lease.
	DueAt time.Time `json:"due_at"`
	// Asked is set while a refresh that a person asked for is due. Such a one may shrink the feed by any amount.
	Asked bool `json:"refresh_asked"`
	// RefreshedAt is the time of the last good refresh, whose products Counts describes.
	RefreshedAt time.Time  `json:"refreshed_at,omitzero"`
	Counts      FeedCounts `json:"counts"`
	// Problem says, by language, why the latest refresh failed. It is empty after a good one.
	Problem      map[string]string `json:"problem,omitempty"`
	FailingSince time.Time         `json:"failing_since,omitzero"`
	CreatedAt    time.Time         `json:"created_at"`
}

// FeedCounts describes one reading of a feed.
type FeedCounts struct {
	// Products are those in stock, which are the ads.
	Products   int `json:"products"`
	OutOfStock int `json:"out_of_stock"`
	// Skipped products could not become ads. FirstSkipped says why for the first few, by language.
	Skipped      int                 `json:"skipped"`
	FirstSkipped []map[string]string `json:"first_skipped,omitempty"`
}
