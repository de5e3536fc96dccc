package market

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// PageURL is the identity of a page: scheme, host, path and the query parameters that select content.
type PageURL struct {
	// URL is the canonical form, which is also what the crawler fetches.
	URL string
	// Path is the escaped path alone.
	Path string
	// Private is set when the address carries a secret or an action, or the publisher excluded it.
	// Such a page is neither fetched nor stored, and its URL is the site's origin alone.
	Private bool
}

// PageID returns the id of a site's page. It is a hash, so that no lookup is needed to learn it.
func PageID(site ID, canonicalURL string) ID { return site.Derive(canonicalURL) }

// PageURL returns the identity of the page at an address, or an error if the site does not cover it.
func (s *Site) PageURL(address string) (PageURL, error) {
	address, _, _ = strings.Cut(address, "#")
	// Tracking parameters can be longer than any page's own address, so the limit is put on what is left.
	address, rawQuery, _ := strings.Cut(address, "?")
	query, secret := s.contentQuery(rawQuery)
	u, err := ParseWebURL("url", escapeStrayPercents(address)+query)
	if err != nil {
		return PageURL{}, err
	}
	host := canonicalHost(u)
	if strings.TrimPrefix(host, "www.") != s.Host {
		return PageURL{}, Invalidf("url", "%.80q is not on the site %s", u.Host, s.Host)
	}
	origin := u.Scheme + "://" + host
	path := canonicalPath(u)
	if secret || privatePath(path) || s.excludes(path) {
		return PageURL{URL: origin + "/", Path: "/", Private: true}, nil
	}
	whole := origin + path + query
	return PageURL{URL: whole, Path: whole[len(origin):][:len(path)]}, nil
}

var (
	percentSign = regexp.MustCompile(`%([[:xdigit:]]{2})?`)
	pathSession = regexp.MustCompile(`(?i);(jsessionid|phpsessid|sid)=[^/]*`)
	escapedByte = regexp.MustCompile(`%[[:xdigit:]]{2}`)
)

// escapeStrayPercents mends what url.Parse refuses: browsers leave the percent sign of /sale-50% as it is.
func escapeStrayPercents(address string) string {
	if !strings.Contains(address, "%") {
		return address
	}
	return percentSign.ReplaceAllStringFunc(address, func(found string) string {
		if found == "%" {
			return "%25"
		}
		return found
	})
}

func canonicalPath(u *url.URL) string {
	path := u.ResolveReference(&url.URL{}).EscapedPath() // drops . and .. segments
	if strings.ContainsAny(path, ";%") {
		path = escapedByte.ReplaceAllStringFunc(pathSession.ReplaceAllString(path, ""), func(escape string) string {
			if plain, _ := url.PathUnescape(escape); url.QueryEscape(plain) == plain {
				return plain
			}
			return strings.ToUpper(escape)
		})
	}
	if path == "" {
		return "/"
	}
	return path
}

func (s *Site) excludes(path string) bool {
	return UnderAny(path, s.Settings.ExcludedPaths)
}

// UnderAny reports whether an escaped path starts with any of the prefixes, which people type escaped or not.
func UnderAny(path string, prefixes []string) bool {
	if len(prefixes) == 0 {
		return false
	}
	plain, _ := url.PathUnescape(path)
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(path, prefix) || strings.HasPrefix(plain, prefix)
	})
}

// contentQuery returns "?" and the parameters that select content, sorted, and whether any parameter is a secret or an action.
func (s *Site) contentQuery(raw string) (query string, secret bool) {
	var kept []string
	for pair := range strings.SplitSeq(raw, "&") {
		name, value, _ := strings.Cut(pair, "=")
		lower, value := strings.ToLower(name), strings.ToLower(value)
		declared := slices.Contains(s.Settings.ContentParams, name)
		switch {
		case name == "":
		case !declared && secretParam(lower, value):
			return "", true
		case declared, len(s.Settings.ContentParams) == 0 && !noiseParam(lower, value):
			kept = append(kept, escapeRawBytes(pair))
		}
	}
	if len(kept) == 0 {
		return "", false
	}
	slices.Sort(kept)
	return "?" + strings.Join(slices.Compact(kept), "&"), false
}

// escapeRawBytes escapes what a browser would: spaces and bytes outside ASCII.
func escapeRawBytes(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if b := text[i]; b <= ' ' || b > '~' {
			out.WriteString(url.PathEscape(text[i : i+1]))
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
