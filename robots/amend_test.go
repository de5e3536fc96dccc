package robots_test

import (
	"strings"
	"testing"

	"github.com/trafny/trafny/robots"
)

func TestAmend(t *testing.T) {
	const ads = "User-agent: Mediapartners-Trafny\nUser-agent: Mediapartners-Google\n"
	for _, c := range []struct {
		name, file string
		wish       robots.Wish
		want       string
	}{
		{"no wish", "x", robots.Wish{}, "x"},
		{"granted already", star + "Disallow: /a/", robots.Wish{Ads: robots.Yes}, star + "Disallow: /a/"},
		{"a new open file", "", robots.Wish{Search: robots.Yes}, star + "Disallow:\n"},
		{"ads no", star + "Disallow:", robots.Wish{Ads: robots.No}, star + "Disallow:\n\n" + ads + "Disallow: /\n"},
		{"closing star keeps the ads", star + "Allow: /\nDisallow: /a/\n", robots.Wish{Search: robots.No},
			star + "# Allow: /\nDisallow: /a/\nDisallow: /\n\nUser-agent: Mediapartners-Trafny\nAllow: /\nDisallow: /a/\n\n" +
				"User-agent: Mediapartners-Google\nDisallow:\n"},
		{"a shared group is split", "\uFEFFUser-agent: Mediapartners-Google\r\nUser-agent: Other\r\nDisallow: /\r\nDisallow: /a/\r\n",
			robots.Wish{Ads: robots.Yes},
			"\uFEFF# User-agent: Mediapartners-Google\r\nUser-agent: Other\r\nDisallow: /\r\nDisallow: /a/\r\n" +
				"\r\nUser-agent: Mediapartners-Google\r\nDisallow: /a/\r\n"},
		{"each sitemap once", "Sitemap: https://a/1\n", robots.Wish{Sitemaps: []string{"https://a/1", "https://a/2", "https://a/2"}},
			"Sitemap: https://a/1\n\nSitemap: https://a/2\n"},
	} {
		if got, err := robots.Amend([]byte(c.file), c.wish); err != nil || string(got) != c.want {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func TestAmendRefuses(t *testing.T) {
	for _, c := range []struct {
		file string
		wish robots.Wish
		want string
	}{
		{"", robots.Wish{AI: "maybe"}, "use yes or no"},
		{"", robots.Wish{Sitemaps: []string{"https://a/s\nDisallow: /"}}, "not a full URL"},
		{"<html>", robots.Wish{AI: robots.No}, "HTML"},
		{"\xFF\xFEU\x00", robots.Wish{AI: robots.No}, "UTF-16"},
		{strings.Repeat("#", robots.MaxSize-10), robots.Wish{AI: robots.No}, "500 KiB"},
		{"User-agent: Googlebot2\nAllow: /a", robots.Wish{Search: robots.No}, "Googlebot, which reads the group on line 1"},
	} {
		if got, err := robots.Amend([]byte(c.file), c.wish); got != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want an error with %q", c.file, err, c.want)
		}
	}
}

func TestUnblock(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"only star", star + "Disallow: /\n", "User-agent: A\nAllow: /\n"},
		{"its own group", "User-agent: a\r\nDisallow: /news/\r\nDisallow: /x", "\r\nUser-agent: A\r\nAllow: /news/\r\n"},
		{"a fallback's group", "User-agent: B\nDisallow: /news/\nDisallow: /x\nCrawl-delay: 2\n", "User-agent: A\nDisallow: /x\nCrawl-delay: 2\n"},
		{"an open group at the end", star + "Disallow: /\nUser-agent: C\n", "Disallow:\nUser-agent: A\nAllow: /\n"},
		{"allowed already", star + "Disallow: /x\n", ""},
		{"too large", string(paddedTo(robots.MaxSize, "")), ""},
	} {
		if got := robots.Unblock([]byte(c.file), "/news/1", "A", "B"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
