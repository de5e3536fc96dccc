package market

import (
	"cmp"
	"slices"
	"time"
)

// Kind says how a campaign wins a slot. They are tried in the order of the constants.
type Kind string

// The kinds of campaign.
const (
	// Sponsorship takes a fixed share of the slots in its scope, for a flat fee.
	Sponsorship Kind = "sponsorship"
	// Contextual ads bid for pages that they fit.
	Contextual Kind = "contextual"
	// Affiliate links must fit too, and are never billed.
	Affiliate Kind = "affiliate"
	// RunOfNetwork ads bid for slots that nothing fitting takes.
	RunOfNetwork Kind = "run-of-network"
	// House ads are a publisher's own fallback, on their own sites, and are never billed.
	House Kind = "house"
)

// Bids reports whether the kind pays per view or click.
func (k Kind) Bids() bool { return k == Contextual || k == RunOfNetwork }

// Campaign is a group of ads with one budget and one targeting.
type Campaign struct {
	ID        ID     `json:"id"`
	AccountID ID     `json:"account_id"`
	Name      string `json:"name"`
	Kind      Kind   `json:"kind"`
	Paused    bool   `json:"paused"`
	// Start and End are the first and the last day. Zero leaves that side open.
	Start Day   `json:"start,omitempty"`
	End   Day   `json:"end,omitempty"`
	Price Price `json:"price,omitzero"`
	// Budget and DailyBudget are never exceeded. Zero leaves only the account's balance as the limit.
	Budget      Micros    `json:"budget_micros"`
	DailyBudget Micros    `json:"daily_budget_micros"`
	Targeting   Targeting `json:"targeting"`
	// TagLinks adds UTM parameters and a click id to landing URLs.
	TagLinks bool `json:"tag_links"`
	// Fee is a sponsorship's price for all its days, and SharePercent its part of the slots.
	Fee          Micros    `json:"fee_micros,omitempty"`
	SharePercent int       `json:"share_percent,omitempty"`
	CreatedAt    time.Time `json:"created_at"`
}

// Targeting narrows where a campaign runs. An empty list does not narrow.
type Targeting struct {
	// Topics: the page must have one of them among its own.
	Topics []string `json:"topics,omitempty"`
	// Keywords: the page must hold one, and none of NegativeKeywords, as whole words in any inflection.
	Keywords         []string `json:"keywords,omitempty"`
	NegativeKeywords []string `json:"negative_keywords,omitempty"`
	// Languages of the page, as ISO 639-1 codes or AnyLanguage. Empty means each ad's own.
	Languages []string `json:"languages,omitempty"`
	// Countries (ISO 3166-1), Regions (ISO 3166-2, such as PL-14) and Cities: the reader must be in one of those listed.
	Countries []string `json:"countries,omitempty"`
	Regions   []string `json:"regions,omitempty"`
	Cities    []string `json:"cities,omitempty"`
	Devices   []Device `json:"devices,omitempty"`
	Sites     []ID     `json:"sites,omitempty"`
	// Sections are path prefixes, such as /motoryzacja/.
	Sections      []string `json:"sections,omitempty"`
	ExcludedPages []ID     `json:"excluded_pages,omitempty"`
	// Sensitive lists the sensitive subjects beside which the ads may show.
	Sensitive []string `json:"sensitive,omitempty"`
	// LowestContext is the lowest rung bought. Empty means "url", or "none" for kinds that need no fit.
	LowestContext Context `json:"lowest_context,omitempty"`
}

// AnyLanguage in Targeting.Languages lets ads show on pages in every language.
const AnyLanguage = "any"

// Device is the kind of screen that a reader uses.
type Device string

// The devices.
const (
	Desktop Device = "desktop"
	Phone   Device = "phone"
	Tablet  Device = "tablet"
)

// Reader is all that a decision knows of who is reading. Only the country is counted; the rest is never stored.
type Reader struct {
	Country, Region, City string
	Device                Device
}

// RunsOn reports whether day is within the campaign's dates.
func (c *Campaign) RunsOn(day Day) bool { return day >= c.Start && (c.End == 0 || day <= c.End) }

// LowestContext returns the lowest rung that the campaign buys, with the default applied.
func (c *Campaign) LowestContext() Context {
	if c.Kind == Contextual || c.Kind == Affiliate {
		return cmp.Or(c.Targeting.LowestContext, ContextURL)
	}
	return cmp.Or(c.Targeting.LowestContext, ContextNone)
}

// Validate checks the campaign's own rules. Topic and site ids are checked where they are known.
func (c *Campaign) Validate() error {
	if c.End != 0 && c.End < c.Start {
		return Invalidf("end", "the last day is before the first")
	}
	return cmp.Or(
		CheckRequiredLine("name", c.Name, 150),
		checkAmount("budget_micros", c.Budget),
		checkAmount("daily_budget_micros", c.DailyBudget),
		checkAmount("fee_micros", c.Fee),
		c.validateKind(),
		c.Targeting.validate(),
	)
}

func (c *Campaign) validateKind() error {
	switch c.Kind {
	case Contextual, RunOfNetwork:
		return c.Price.Validate()
	case Sponsorship:
		if c.Start == 0 || c.End == 0 || c.End-c.Start >= 731 {
			return Invalidf("end", "a sponsorship needs a first and a last day, at most two years apart")
		}
		if c.SharePercent < 1 || c.SharePercent > 100 {
			return Invalidf("share_percent", "a sponsorship's share must be between 1 and 100 percent")
		}
		if len(c.Targeting.Sites)+len(c.Targeting.Topics) == 0 {
			return Invalidf("sites", "a sponsorship needs at least one site or topic")
		}
	case House:
		if len(c.Targeting.Sites) == 0 {
			return Invalidf("sites", "fallback ads need at least one of your sites")
		}
	case Affiliate:
	default:
		return Invalidf("kind", "%.40q is not a kind of campaign", string(c.Kind))
	}
	return nil
}

func (t *Targeting) validate() error {
	if t.LowestContext != "" && t.LowestContext.Depth() < 0 {
		return Invalidf("lowest_context", "%.40q is not a context", string(t.LowestContext))
	}
	for _, device := range t.Devices {
		if !slices.Contains([]Device{Desktop, Phone, Tablet}, device) {
			return Invalidf("devices", "%.40q is not a device: use desktop, phone or tablet", string(device))
		}
	}
	for _, code := range t.Languages {
		if code != AnyLanguage && !IsLanguage(code) {
			return Invalidf("languages", "%.40q is not a language code such as pl or en", code)
		}
	}
	for _, code := range t.Countries {
		if !IsCountry(code) {
			return Invalidf("countries", "%.40q is not a country code such as PL or GB", code)
		}
	}
	for _, code := range t.Regions {
		if len(code) < 4 || !IsCountry(code[:2]) || code[2] != '-' {
			return Invalidf("regions", "%.40q is not a region code such as PL-14", code)
		}
	}
	return cmp.Or(
		checkLines("topics", t.Topics, 100),
		checkLines("keywords", t.Keywords, 100),
		checkLines("negative_keywords", t.NegativeKeywords, 100),
		checkLines("languages", t.Languages, 3),
		checkLines("countries", t.Countries, 2),
		checkLines("regions", t.Regions, 6),
		checkLines("cities", t.Cities, 100),
		checkLines("sensitive", t.Sensitive, 100),
		checkPaths("sections", t.Sections),
		checkCount("devices", len(t.Devices)),
		checkCount("sites", len(t.Sites)),
		checkCount("excluded_pages", len(t.ExcludedPages)),
	)
}

// IsLanguage reports whether code has the form of an ISO 639-1 code.
func IsLanguage(code string) bool { return twoLetters(code, 'a') }

// IsCountry reports whether code has the form of an ISO 3166-1 alpha-2 code.
func IsCountry(code string) bool { return twoLetters(code, 'A') }

func twoLetters(code string, first byte) bool {
	return len(code) == 2 && code[0]-first < 26 && code[1]-first < 26
}
