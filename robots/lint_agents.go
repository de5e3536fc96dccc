package robots

import (
	"slices"
	"strings"
	"sync"
)

// crawlerOf maps the names of companies and products to those of their crawlers.
var crawlerOf = map[string]string{
	"google": "Googlebot", "msn": "Bingbot", "bing": "Bingbot", "microsoft": "Bingbot", "yahoo": "Slurp",
	"apple": "Applebot", "baidu": "Baiduspider", "duckduckgo": "DuckDuckBot",
	"openai": "GPTBot", "chatgpt": "GPTBot", "anthropic": "ClaudeBot", "claude": "ClaudeBot", "gemini": "Google-Extended",
	"perplexity": "PerplexityBot", "commoncrawl": "CCBot",
	"adsense": "Mediapartners-Google", "mediapartners": "Mediapartners-Google",
	"trafny": "Mediapartners-Trafny", "trafnybot": "Mediapartners-Trafny",
	"all": everyone, "any": everyone,
}

var knownNames = sync.OnceValue(func() []string {
	names := slices.Clone(otherSearchNames)
	for _, c := range Crawlers() {
		names = append(names, c.Name)
	}
	return names
})

// agent checks the name on a User-agent line.
func (l *linter) agent(ln *line) {
	name := RFC.token(ln.value)
	rest := ln.value[len(name):]
	switch {
	case name == "":
		l.report(ln.number, msgNoAgent, ln.value)
	case strings.Contains(strings.ToLower(rest), "allow:"):
		l.report(ln.number, msgOneLine)
	case strings.ContainsAny(rest, " \t,;"):
		l.report(ln.number, msgAgentCut, name)
	case crawlerOf[strings.ToLower(name)] != "" && !strings.HasPrefix(rest, "."):
		l.report(ln.number, msgAgentName, name, crawlerOf[strings.ToLower(name)])
	case len(name) >= len("Googlebt"): // shorter names are too often alike
		if right := nearest(name, knownNames(), 1); right != "" && !strings.EqualFold(right, name) {
			l.report(ln.number, msgAgentName, name, right)
		}
	}
}

// nearest returns the name that the fewest slips, and at most limit, turn into word; or "".
func nearest(word string, names []string, limit int) string {
	found := ""
	for _, name := range names {
		if max(len(word)-len(name), len(name)-len(word)) > limit {
			continue
		}
		if n := slips(strings.ToLower(word), strings.ToLower(name)); n <= limit {
			found, limit = name, n-1
		}
	}
	return found
}

// slips counts the bytes to add, drop, change or swap with a neighbour to turn a into b.
func slips(a, b string) int {
	width := len(b) + 1
	cost := make([]int, (len(a)+1)*width)
	for at := range cost {
		i, j := at/width, at%width
		switch {
		case i == 0 || j == 0:
			cost[at] = i + j
		case a[i-1] == b[j-1]:
			cost[at] = cost[at-width-1]
		default:
			cost[at] = 1 + min(cost[at-1], cost[at-width], cost[at-width-1])
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost[at] = min(cost[at], 1+cost[at-2*width-2])
			}
		}
	}
	return cost[len(cost)-1]
}
