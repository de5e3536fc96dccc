package robots_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trafny/trafny/robots"
)

const star = "User-agent: *\n"

func TestVerdicts(t *testing.T) {
	const yes, no = true, false
	for _, c := range []struct {
		name, file, agent, url string
		rfc, google            bool
	}{
		{"2.1 rules before any group bind nobody", "Disallow: /\n" + star + "Disallow: /x", "A", "/a", yes, yes},
		{"2.1 a blank line ends no group", "User-agent: A\n\nUser-agent: B\n\nDisallow: /", "A", "/", no, no},
		{"2.1 an empty rule ends the names", "User-agent: A\nDisallow:\nUser-agent: B\nDisallow: /", "A", "/", yes, yes},
		{"2.2 CR ends a line", "User-agent: *\rDisallow: /a\r", "A", "/a", no, no},
		{"2.2.1 names match in any case", "user-AGENT: aBot\nDisallow: /", "Abot", "/", no, no},
		{"2.2.1 names match whole", "User-agent: Google\nDisallow: /", "Googlebot", "/", yes, yes},
		{"2.2.1 groups merge", "User-agent: A\nDisallow: /x\nUser-agent: B\nAllow: /\nUser-agent: A\nDisallow: /y", "A", "/y", no, no},
		{"2.2.1 an empty group shuts out star", star + "Disallow: /\nUser-agent: A", "A", "/", yes, yes},
		{"2.2.2 the longest rule wins", star + "Allow: /a\nDisallow: /a/b", "A", "/a/b/c", no, no},
		{"2.2.2 Allow wins a tie", star + "Disallow: /a\nAllow: /a", "A", "/a", yes, yes},
		{"2.2.2 paths keep their case", star + "Disallow: /a", "A", "/A", yes, yes},
		{"2.2.2 robots.txt is allowed", star + "Disallow: /", "A", "/robots.txt", yes, no},
		{"2.2.2 UTF-8 in a rule is escaped", star + "Disallow: /żuk", "A", "/%C5%BCuk", no, no},
		{"2.2.2 UTF-8 in a URL is escaped", star + "Disallow: /%c5%bcuk", "A", "/żuk", no, yes},
		{"2.2.2 unreserved escapes are decoded", star + "Disallow: /~ola", "A", "/%7eola", no, yes},
		{"2.2.2 an escaped slash is no slash", star + "Disallow: /a/b", "A", "/a%2Fb", yes, yes},
		{"2.2.2 a URL in a query, escaped", star + "Disallow: /go?to=https://a", "A", "/go?to=https%3A%2F%2Fa", no, yes},
		{"2.2.2 a URL in a query, plain", star + "Disallow: /*?to=%2Fa", "A", "/go?to=/a", no, yes},
		{"2.2.3 an escaped star is a star", star + "Disallow: /a%2A", "A", "/a*", no, yes},
		{"2.2.3 an escaped star is no wildcard", star + "Disallow: /a%2A", "A", "/ab", yes, yes},
		{"2.2.3 an escaped dollar is no anchor", star + "Disallow: /a%24", "A", "/a$b", no, yes},
		{"2.2.3 a dollar anchors", star + "Disallow: /*.pdf$", "A", "/a.pdf?x", yes, yes},
		{"2.2.3 a comment ends a rule", star + "Disallow: /a # b", "A", "/a", no, no},
		{"2.2.4 other records end no group", "User-agent: A\nSitemap: x\nUser-agent: B\nDisallow: /", "A", "/", no, no},
		{"part of a byte order mark", "\xEF\xBB" + star + "Disallow: /", "A", "/", no, no},
		{"typos", "useragent *\nDISSALOW  /a", "A", "/a", no, no},
		{"three words need a colon", star + "Disallow /a /b", "A", "/a /b", yes, yes},
		{"a missing slash", star + "Disallow: test.html", "A", "/test.html", no, yes},
		{"a space in a rule", star + "Disallow: /a b", "A", "/a%20b", no, yes},
		{"a full URL as a rule", star + "Disallow: https://a/b", "A", "/https://a/b", yes, yes},
		{"digits in a name", "User-agent: R2bot\nDisallow: /", "R2bot", "/", no, yes},
		{"a version in the file", "User-agent: A/1.0\nDisallow: /", "A", "/", no, no},
		{"a version from the caller", "User-agent: A\nDisallow: /", "A/1.0 (+https://a)", "/", no, yes},
		{"an empty name", "User-agent:\nDisallow: /", "", "/", yes, no},
		{"an index page", star + "Disallow: /\nAllow: /a/index.html", "A", "/a/", no, yes},
		{"a NUL", star + "Disallow: /a\x00b", "A", "/a", yes, no},
		{"a long line", star + "Disallow: /" + strings.Repeat("a", 20000), "A", "/" + strings.Repeat("a", 17000), yes, no},
		{"an empty URL", star + "Disallow: /$", "A", "", no, no},
		{"a query and no path", star + "Disallow: /?q", "A", "http://example.com?q", no, no},
		{"a fragment", star + "Disallow: /a$", "A", "https://example.com/a#b", no, no},
		{"a fragment and no path", star + "Disallow: /a", "A", "https://example.com#/a", yes, yes},
		{"a path with two slashes", star + "Disallow: //a", "A", "//a/b", no, yes},
	} {
		t.Run(c.name, func(t *testing.T) {
			for dialect, want := range map[robots.Dialect]bool{robots.RFC: c.rfc, robots.Google: c.google} {
				if v := dialect.Parse([]byte(c.file)).For(c.agent).Check(c.url); v.Allowed != want {
					t.Errorf("%v: got %+v", dialect, v)
				}
			}
		})
	}
}

func TestVerdictNamesItsLineAndGroup(t *testing.T) {
	file := robots.Parse([]byte("User-agent: A\r\nDisallow: /a\r\n\r\nUser-agent: B\r\nUser-agent: a\r\n  disallow: /b # old \r\n"))
	for url, want := range map[string]robots.Verdict{
		"/a": {Line: 2, Rule: "Disallow: /a", Group: "A", GroupLine: 1},
		"/b": {Line: 6, Rule: "disallow: /b # old", Group: "a", GroupLine: 5},
		"/c": {Allowed: true, Group: "A", GroupLine: 1},
	} {
		if got := file.For("Absent", "A", "B").Check(url); got != want {
			t.Errorf("%s: got %+v, want %+v", url, got, want)
		}
	}
	for _, f := range []*robots.File{file, nil, {}} {
		if got := f.For("Absent").Check("/a"); got != (robots.Verdict{Allowed: true}) {
			t.Errorf("with no group: got %+v", got)
		}
	}
}

func TestCrawlDelay(t *testing.T) {
	file := robots.Parse([]byte("Crawl-delay: 9\nUser-agent: A\nCrawl-delay: 0,5\nUser-agent: B\nCrawl-delay: 30\nDisallow:\n" +
		"User-agent: C\nCrawl-delay: -1\nCrawl-delay: NaN\nDisallow:\nUser-agent: D\nDisallow:\nCrawl-delay: 99999999999999999999\n"))
	for agent, want := range map[string]time.Duration{
		"A": 500 * time.Millisecond, "B": 30 * time.Second, "C": 0, "D": 365 * 24 * time.Hour, "E": 0,
	} {
		if got := file.For(agent).CrawlDelay(); got != want {
			t.Errorf("%s: got %v, want %v", agent, got, want)
		}
	}
}

func TestSitemaps(t *testing.T) {
	got := robots.Parse([]byte("Sitemap: https://a/1\n" + star + "site-map: https://a/2 # x\nSitemap:")).Sitemaps()
	if !slices.Equal(got, []string{"https://a/1", "https://a/2"}) {
		t.Errorf("got %q", got)
	}
}

// paddedTo returns a closed site's file whose tail starts at the given offset.
func paddedTo(offset int, tail string) []byte {
	head := star + "Disallow: /\n#"
	return []byte(head + strings.Repeat("x", offset-len(head)-1) + "\n" + tail)
}

func TestALineAcrossTheSizeLimitDoesNotCount(t *testing.T) {
	const rule = "Allow: /public"
	across := paddedTo(robots.MaxSize-len("Allow: /"), rule+"\n")
	cut, _ := robots.Resolve(robots.Fetched{Status: 200, Body: across[:robots.MaxSize]}, robots.Fetched{}, time.Time{})
	for name, c := range map[string]struct {
		file *robots.File
		want bool
	}{
		"across":            {robots.Parse(across), false},
		"cut by the caller": {cut, false},
		"just within":       {robots.Parse(paddedTo(robots.MaxSize-len(rule), rule+"\n#")), true},
		"google":            {robots.Google.Parse(across), true},
	} {
		if got := c.file.For("A").Check("/public"); got.Allowed != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestResolve(t *testing.T) {
	now := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	body := []byte(star + "Disallow: /a")
	kept := func(status int, age time.Duration) robots.Fetched {
		return robots.Fetched{Status: status, Body: body, At: now.Add(-age)}
	}
	const parsed, open, closed = "true false true", "true true true", "false false false"
	for _, c := range []struct {
		statuses []int
		last     robots.Fetched
		want     string // ok, and the verdicts for /a and /b
	}{
		{[]int{200, 206}, kept(404, 0), parsed},
		{[]int{400, 401, 403, 404, 410}, kept(200, 0), open},
		{[]int{0, 301, 429, 500, 503}, robots.Fetched{}, closed},
		{[]int{0, 429, 503}, kept(200, robots.MaxStale), parsed},
		{[]int{0, 429, 503}, kept(404, time.Hour), open},
		{[]int{0, 429, 503}, kept(200, robots.MaxStale+1), closed},
		{[]int{503}, kept(503, 0), closed},
	} {
		for _, status := range c.statuses {
			file, ok := robots.Resolve(kept(status, 0), c.last, now)
			if got := fmt.Sprint(ok, file.For("A").Check("/a").Allowed, file.For("A").Check("/b").Allowed); got != c.want {
				t.Errorf("%d after %d: got %s, want %s", status, c.last.Status, got, c.want)
			}
		}
	}
}

func TestCrawlersPickTheirGroups(t *testing.T) {
	data := []byte(star + "Disallow: /\nUser-agent: Googlebot\nUser-agent: msnbot\nDisallow: /a")
	want := map[string]string{"Mediapartners-Google": "", "Googlebot": "Googlebot", "Applebot": "Googlebot", "Bingbot": "msnbot"}
	for _, c := range robots.Crawlers() {
		group, ok := want[c.Name]
		if !ok {
			group = "*"
		}
		if got := c.Policy(data).Check("/").Group; got != group {
			t.Errorf("%s obeys %q, want %q", c.Name, got, group)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	file := robots.Parse([]byte(star + "Disallow: /ż*0$"))
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for i := range 500 {
				if got := file.For("A").Check(fmt.Sprint("/ż", i)); got.Allowed != (i%10 != 0) {
					t.Errorf("%d: got %+v", i, got)
				}
			}
		})
	}
	all.Wait()
}
