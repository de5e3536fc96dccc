package robotscmd

import "github.com/trafny/trafny/robots"

// words is the readable output in one language.
type words struct {
	header                           string // of the table, with tabs
	allowed, blocked                 string
	line                             string // takes the number and the text
	noRule, noGroup, ignoresStar     string
	noAnswer                         string
	missing, missingFix              string // the first takes the status
	unreachable, unreachableFix      string // the first takes the status
	fix, clean, moreErrors           string
	written, unchanged               string // take the file's name
	errorWord, warningWord, noteWord string
	ads, search, ai                  string
}

var english = words{
	header:  "CRAWLER\tKIND\tVERDICT\tGROUP\tWHY",
	allowed: "allowed", blocked: "blocked",
	line:           "line %d: %s",
	noRule:         "no rule matches",
	noGroup:        "no group binds it",
	ignoresStar:    "not named, and it ignores *",
	noAnswer:       "robots.txt is unreachable",
	missing:        "The answer is HTTP %d, so crawlers take it that there is no robots.txt, and may read the whole site.",
	missingFix:     "If that is not what you want, make one with “trafny robots write”, and serve it without a login.",
	unreachable:    "The answer is HTTP %d. Crawlers use their last good copy for up to 30 days; with none, they read nothing on the site.",
	unreachableFix: "Make the server answer /robots.txt with 200 and the file, or with 404.",
	fix:            "Fix",
	clean:          "No mistakes found.",
	moreErrors:     "The file has more errors: see “trafny robots lint”.",
	written:        "Wrote %s.",
	unchanged:      "%s grants the wish already.",
	errorWord:      "error", warningWord: "warning", noteWord: "note",
	ads: "ads", search: "search", ai: "AI",
}

var polish = words{
	header:  "ROBOT\tRODZAJ\tWYNIK\tGRUPA\tPOWÓD",
	allowed: "dozwolone", blocked: "zablokowane",
	line:           "wiersz %d: %s",
	noRule:         "żadna reguła nie pasuje",
	noGroup:        "nie dotyczy go żadna grupa",
	ignoresStar:    "niewymieniony, a grupę * pomija",
	noAnswer:       "plik robots.txt jest niedostępny",
	missing:        "Serwer odpowiada kodem HTTP %d, więc roboty uznają, że pliku robots.txt nie ma, i mogą czytać całą witrynę.",
	missingFix:     "Jeśli ma być inaczej, utwórz plik poleceniem „trafny robots write” i udostępnij go bez logowania.",
	unreachable:    "Serwer odpowiada kodem HTTP %d. Roboty przez najwyżej 30 dni używają ostatniej dobrej kopii, a bez niej nie czytają witryny wcale.",
	unreachableFix: "Ustaw serwer tak, by pod adresem /robots.txt zwracał plik z kodem 200 albo kod 404.",
	fix:            "Poprawka",
	clean:          "Nie znaleziono błędów.",
	moreErrors:     "W pliku jest więcej błędów: zobacz „trafny robots lint”.",
	written:        "Zapisano %s.",
	unchanged:      "%s nie wymaga zmian.",
	errorWord:      "błąd", warningWord: "ostrzeżenie", noteWord: "uwaga",
	ads: "reklamy", search: "wyszukiwarka", ai: "AI",
}

func wordsIn(lang robots.Language) *words {
	if lang == robots.Polish {
		return &polish
	}
	return &english
}

func (w *words) severity(s robots.Severity) string {
	return map[robots.Severity]string{robots.SeverityError: w.errorWord, robots.SeverityWarning: w.warningWord, robots.SeverityNote: w.noteWord}[s]
}

func (w *words) kind(k robots.Kind) string {
	return map[robots.Kind]string{robots.Ads: w.ads, robots.Search: w.search, robots.AI: w.ai}[k]
}

func (w *words) verdict(allowed bool) string {
	if allowed {
		return w.allowed
	}
	return w.blocked
}
