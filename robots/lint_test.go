package robots_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/trafny/trafny/robots"
)

func TestLint(t *testing.T) {
	placeholder := regexp.MustCompile(`\{\d\}`)
	for _, c := range []struct{ file, want, fix string }{
		{"", "", ""},
		{"\uFEFF# ours\r\n" + star + "Disallow: /a/ # why\nAllow: /a/b/\nDisallow: /*.pdf$\nHost: a\nSitemap: https://a/s.xml", "", ""},
		{star + "Disallow: test.html", "2 missing-slash", "Disallow: /test.html"},
		{star + "Allow: a/", "2 missing-slash", "Allow: /a/"},
		{star + `Disallow: \a\b`, "2 missing-slash", "Disallow: /a/b"},
		{star + "Disallow: /tmp", "2 prefix", "Disallow: /tmp/"},
		{"User-agent: Mediapartners-Google\nDisallow:", "1 ads-only", "User-agent: *"},
		{star + "Disallow: /*\nAllow: /$", "2 ads-blocked", "Allow: /*"},
		{"Disallow: /a/\n" + star, "1 no-group", "User-agent: *"},
		{star + "Disallow: https://example.com/a/?b", "2 full-url", "Disallow: /a/?b"},
		{star + "Disalow: /a/", "2 typo", "Disallow: /a/"},
		{star + "Dsiallow: /a/", "2 typo", "Disallow: /a/"},
		{"Sitemap https://a/s.xml", "1 typo", "Sitemap: https://a/s.xml"},
		{"User_agent: *", "1 typo", "User-agent: *"},
		{star + "Disallow /a/", "2 missing-colon", "Disallow: /a/"},
		{"User-agent: google", "1 agent-name", "Googlebot"},
		{"User-agent: MSN", "1 agent-name", "Bingbot"},
		{"User-agent: Googelbot", "1 agent-name", "Googlebot"},
		{"User-agent: *bot", "1 agent-name", ""},
		{"User-agent: Googlebot, Bingbot", "1 agent-cut", ""},
		{"User-agent: * Disallow: /", "1 joined-lines", ""},
		{star + "Disallow: /a/\nAllow: /a/*", "2 shadowed", ""},
		{star + "Disallow: /a/\nDisallow: /a/b/\nDisallow: /a/", "3 redundant, 4 redundant", "line 2"},
		{star + "Disallow: /a/\nAllow: /a/b/\nDisallow: /a/b/c/", "", ""},
		{star + "Disallow: /a/\nDisallow: /a/b/c/\n" + star + "Allow: /a/b/", "", ""},
		{"User-agent: A\nCrawl-delay: 1\nUser-agent: B\nDisallow: /", "1 shared-group", "Disallow:"},
		{"\n<!DOCTYPE html>\n<p>Not found", "1 html", ""},
		{"<pre>\n" + star + "Disallow: /a/\n</pre>", "1 html", ""},
		{"\xFF\xFEU\x00s\x00", "1 utf-16", "UTF-8"},
		{"U\x00s\x00e\x00r\x00", "1 utf-16", "UTF-8"},
		{`{\rtf1 User-agent: *}`, "1 rich-text", ""},
		{star + strings.Repeat("#"+strings.Repeat("x", 1022)+"\n", 501), "501 too-large", ""},
		{star + "Disallow: /" + strings.Repeat("a/", 9000), "2 long-line", ""},
		{star + "Noindex: /a/", "2 noindex", "meta"},
		{star + "Disallow:\u00A0/a/", "2 invisible-character", ""},
		{star + "Disallow: /\xBFuk/", "2 not-utf-8", ""},
		{star + "Disallow: „/a/”", "2 quoted-path", "Disallow: /a/"},
		{star + "Disallow: /a/ /b/", "2 space-in-path", ""},
		{star + "Disallow: /a/#!/b", "2 fragment", ""},
		{star + "Disallow: /a$/", "2 dollar-inside", ""},
		{star + "Allow:", "2 empty-allow", ""},
		{star + "Crawl-delay: 5 s", "2 crawl-delay", ""},
		{"Sitemap: /s.xml", "1 sitemap-url", ""},
		{"keep out of here", "1 unknown-line", ""},
	} {
		english, polish := robots.Lint([]byte(c.file), robots.English), robots.Lint([]byte(c.file), robots.Polish)
		var got []string
		for i, f := range english {
			got = append(got, fmt.Sprint(f.Line, " ", f.Code))
			p := polish[i]
			if p.Code != f.Code || p.Message == f.Message || p.Fix == f.Fix || p.Message == "" || p.Fix == "" ||
				placeholder.MatchString(f.Message+f.Fix+p.Message+p.Fix) || !strings.Contains(f.Fix, c.fix) {
				t.Errorf("%.60q: badly worded: %+v, %+v", c.file, f, p)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%.60q: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestLintLimitsEachCodeByItself(t *testing.T) {
	findings := robots.Lint([]byte(strings.Repeat("Disallow: /a/\n", 5000)+"Noindex: /"), robots.English)
	if len(findings) != 102 || findings[100].Code != "more" || findings[101].Code != "noindex" {
		t.Errorf("got %d findings, ending in %+v", len(findings), findings[len(findings)-2:])
	}
}
