package crawl

import (
	_ "embed"
	"html/template"
	"net/http"

	"golang.org/x/text/language"
)

//go:embed bot.html
var botHTML string

// BotPage returns the page that explains the crawler to webmasters, who find its address in their logs.
// It is in Polish or English, by ?lang= or else by Accept-Language.
func BotPage(publicURL string) http.Handler {
	page := template.Must(template.New("bot").Parse(botHTML))
	languages := language.NewMatcher([]language.Tag{language.English, language.Polish})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, index := language.MatchStrings(languages, r.URL.Query().Get("lang"), r.Header.Get("Accept-Language"))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		w.Header().Set("Vary", "Accept-Language")
		_ = page.Execute(w, map[string]any{"Polish": index == 1, "Name": agents[0], "PublicURL": publicURL}) // it fails only if the reader has gone
	})
}
