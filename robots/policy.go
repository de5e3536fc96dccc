package robots

import "time"

// A Policy is the part of a file that binds one crawler.
// It is small, and meant to be copied. The zero Policy allows everything.
type Policy struct {
	index  *index // nil when no group applies
	closed bool
}

// A Verdict says whether a URL may be fetched, and why. Lines count from 1.
type Verdict struct {
	// Allowed reports whether the crawler may fetch the URL.
	Allowed bool `json:"allowed"`
	// Line is the line of the rule that decided, or 0 if none did. A refusal
	// with no line means that the file could not be fetched: see [Resolve].
	Line int `json:"line"`
	// Rule is that line's text, such as "Disallow: /tmp". It is the site's own
	// text, so escape it wherever it is shown.
	Rule string `json:"rule"`
	// Group is the name under which the file binds the crawler, such as "*",
	// or "" if no group applies.
	Group string `json:"group"`
	// GroupLine is the User-agent line with that name: the one above Line or,
	// if no rule decided, the first.
	GroupLine int `json:"group_line"`
}

// Check judges a full URL, or a path with its query. The longest matching rule
// decides, Allow wins a tie, and what no rule matches is allowed. The host is
// not looked at: each scheme, host and port has a robots.txt of its own.
//
// Check does not allocate, but to grow the pooled buffers that unusual URLs need.
func (p Policy) Check(url string) Verdict {
	x := p.index
	if x == nil {
		return Verdict{Allowed: !p.closed}
	}
	e := x.decide(url)
	switch {
	case e == nil:
		return Verdict{true, 0, "", x.name, x.line}
	case e.group == 0:
		return Verdict{e.allow, int(e.line), x.text[e.start:e.end], x.name, x.line}
	}
	group := x.groups[e.group]
	return Verdict{e.allow, int(e.line), x.text[e.start:e.end], group.name, group.line}
}

// CrawlDelay returns the pause that the site asks for between two requests, or 0.
// It is the first Crawl-delay below the crawler's User-agent line, within the
// group; of merged groups, the longest. Sites ask for hours and days, so set a
// limit of your own.
func (p Policy) CrawlDelay() time.Duration {
	var delay time.Duration
	if p.index != nil {
		for _, group := range p.index.groups {
			delay = max(delay, group.delay)
		}
	}
	return delay
}
