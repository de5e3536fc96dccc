package robots

import "slices"

// A Kind says what a crawler reads pages for.
type Kind string

// The kinds of crawler.
const (
	Ads    Kind = "ads"    // to choose the ads on them
	Search Kind = "search" // to list them in a search engine
	AI     Kind = "ai"     // to train a model, or to answer with one
)

// A Crawler is a well-known crawler, with the way in which it picks its group.
type Crawler struct {
	// Name is what a User-agent line calls it.
	Name string `json:"name"`
	// Operator is who runs it.
	Operator string `json:"operator"`
	// Kind is what it reads pages for.
	Kind Kind `json:"kind"`
	// Fallback lists the names whose group it obeys when it has none, before "*".
	Fallback []string `json:"fallback,omitempty"`
	// IgnoresStar is set if the "*" group does not bind it.
	IgnoresStar bool `json:"ignores_star"`
	// Dialect is [Google] for Google's crawlers. Others publish no parser, and
	// are taken to follow the [RFC].
	Dialect Dialect `json:"dialect"`
}

// Crawlers returns the well-known crawlers, by kind. The first is Trafny's.
// The list may grow and change with what their operators document.
func Crawlers() []Crawler {
	return []Crawler{
		{Name: "Mediapartners-Trafny", Operator: "Trafny", Kind: Ads, Fallback: []string{"Mediapartners-Google"}},
		{Name: "Mediapartners-Google", Operator: "Google", Kind: Ads, IgnoresStar: true, Dialect: Google},
		{Name: "Googlebot", Operator: "Google", Kind: Search, Dialect: Google},
		{Name: "Bingbot", Operator: "Microsoft", Kind: Search, Fallback: []string{"msnbot"}},
		{Name: "Applebot", Operator: "Apple", Kind: Search, Fallback: []string{"Googlebot"}},
		{Name: "GPTBot", Operator: "OpenAI", Kind: AI},
		{Name: "OAI-SearchBot", Operator: "OpenAI", Kind: AI},
		{Name: "ClaudeBot", Operator: "Anthropic", Kind: AI},
		{Name: "Claude-SearchBot", Operator: "Anthropic", Kind: AI},
		{Name: "PerplexityBot", Operator: "Perplexity", Kind: AI},
		{Name: "Google-Extended", Operator: "Google", Kind: AI, Dialect: Google},
		{Name: "Applebot-Extended", Operator: "Apple", Kind: AI},
		{Name: "Meta-ExternalAgent", Operator: "Meta", Kind: AI},
		{Name: "Amazonbot", Operator: "Amazon", Kind: AI},
		{Name: "Bytespider", Operator: "ByteDance", Kind: AI},
		{Name: "CCBot", Operator: "Common Crawl", Kind: AI},
	}
}

// otherSearchNames are search crawlers that files often name, besides those in Crawlers.
var otherSearchNames = []string{
	"Googlebot-Image", "Googlebot-Mobile", "Googlebot-News", "Googlebot-Video", "msnbot", "msnbot-media", "Slurp",
	"DuckDuckBot", "Yandex", "YandexBot", "YandexImages", "Baiduspider", "SeznamBot", "Yeti", "PetalBot", "MojeekBot",
}

// Agents returns the crawler's name and then its fallbacks, as [File.For] takes them.
func (c Crawler) Agents() []string { return slices.Concat([]string{c.Name}, c.Fallback) }

// Policy reads a robots.txt as this crawler does: in its dialect, up to
// [MaxSize], and by its own rule for picking a group.
func (c Crawler) Policy(data []byte) Policy {
	f := c.Dialect.Parse(clip(data))
	if c.IgnoresStar {
		return f.named(c.Agents()...)
	}
	return f.For(c.Agents()...)
}
