package adfile

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// columnNames gives each column of an ads file its other names, folded as by headerKey.
var columnNames = map[string]string{
	"headline":     "title adtitle heading headline1 naglowek naglowek1 tytul",
	"body":         "text adtext description description1 opis tresc tekst tekstreklamy",
	"url":          "link landingpage landingurl finalurl destinationurl targeturl adres adresurl adresdocelowy stronadocelowa koncowyadresurl",
	"id":           "adid ref identyfikator idreklamy",
	"advertiser":   "advertisername reklamodawca",
	"campaign":     "campaignname kampania nazwakampanii",
	"language":     "lang jezyk",
	"keywords":     "keyword slowakluczowe frazy",
	"topics":       "topic tematy temat",
	"image":        "imageurl imagelink picture photo obraz obrazek zdjecie grafika",
	"cpc":          "maxcpc costperclick stawkacpc makscpc cenazaklikniecie",
	"cpm":          "maxcpm stawkacpm makscpm",
	"budget":       "totalbudget budzet budzetcalkowity",
	"daily_budget": "budgetdaily budzetdzienny dziennybudzet",
}

// unitNote matches the note in a header such as "CPC (zł)".
var unitNote = regexp.MustCompile(`\(.*\)|\[.*\]`)

// headerKey folds a header to its lower-case letters and digits, without diacritics or a note in brackets.
func headerKey(header string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'ł':
			return 'l'
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return r
		}
		return -1
	}, norm.NFD.String(strings.ToLower(unitNote.ReplaceAllString(header, ""))))
}

// adColumn returns the column that a header names, and whether by the column's own name rather than another.
func adColumn(header string) (column string, exact bool) {
	key := headerKey(header)
	for column, others := range columnNames {
		if key == strings.ReplaceAll(column, "_", "") {
			return column, true
		}
		if key != "" && strings.Contains(" "+others+" ", " "+key+" ") {
			return column, false
		}
	}
	return "", false
}
