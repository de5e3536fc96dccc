package robots

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// A Choice is what a [Wish] asks for one [Kind] of crawler.
type Choice string

const (
	// Keep asks for no change.
	Keep Choice = ""
	// Yes lifts the rules that close the whole site. Narrower ones, such as
	// "Disallow: /admin/", still bind.
	Yes Choice = "yes"
	// No closes the whole site.
	No Choice = "no"
)

// A Wish says who may read a site. The zero Wish changes nothing.
type Wish struct {
	// Ads is for the ad crawlers in [Crawlers]. If it is Keep, their verdicts stay the same.
	Ads Choice
	// Search is for search engines. There are too many to name, so it is also for
	// the "*" group, and thus for every crawler that the file does not name.
	Search Choice
	// AI is for the AI crawlers in [Crawlers]. If it is Keep, they gain nothing,
	// but those that obey "*" are shut out with it when Search is No.
	AI Choice
	// Sitemaps are full URLs, to be listed unless they already are.
	Sitemaps []string
}

func (w Wish) validate() error {
	for _, kind := range []Kind{Ads, Search, AI} {
		if choice := w.forKind(kind); choice != Keep && choice != Yes && choice != No {
			return fmt.Errorf("the choice for %s crawlers is %q: use yes or no", kind, choice)
		}
	}
	for _, sitemap := range w.Sitemaps {
		if !isWebURL(sitemap) || strings.ContainsFunc(sitemap, unicode.IsSpace) || strings.Contains(sitemap, "#") {
			return fmt.Errorf("the sitemap %q is not a full URL such as https://example.com/sitemap.xml", sitemap)
		}
	}
	return nil
}

func isWebURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

func (w Wish) forKind(kind Kind) Choice {
	switch kind {
	case Ads:
		return w.Ads
	case Search:
		return w.Search
	default:
		return w.AI
	}
}

// byName returns the choice for each name that a User-agent line may have, in lower case.
func (w Wish) byName() map[string]Choice {
	choices := map[string]Choice{everyone: w.Search}
	for _, c := range Crawlers() {
		choices[strings.ToLower(c.Name)] = w.forKind(c.Kind)
	}
	// A Yes leaves these alone: whoever shut out Googlebot-Image by name meant it.
	if w.Search == No {
		for _, name := range otherSearchNames {
			choices[strings.ToLower(name)] = No
		}
	}
	return choices
}

// drops reports whether a rule stands in the way of the choice.
func (c Choice) drops(r rule) bool {
	return (c == Yes && r.closesSite()) || (c == No && r.opens())
}

// apply returns the rules as the choice would have them.
func (c Choice) apply(rules ruleSet) ruleSet {
	rules = rules.without(c.drops)
	if c == No && !rules.closed() {
		return slices.Insert(rules, 0, rule{value: "/"})
	}
	return rules
}

// changes reports whether apply has anything to do.
func (c Choice) changes(rules ruleSet) bool {
	return slices.ContainsFunc(rules, c.drops) || (c == No && !rules.closed())
}
