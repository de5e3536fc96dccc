package adfile

import (
	"cmp"
	"math/big"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/currency"

	"github.com/trafny/trafny/internal/market"
)

// amountParts splits an amount into what stands before its digits, the digits, and what follows them.
var amountParts = regexp.MustCompile(`^([\pL\p{Sc}]*) ?([\d.,' ]*\d)(?:,-)? ?([\pL\p{Sc}]*)\.?$`)

// scientific is how spreadsheets save a number that is too small or too large for its column.
var scientific = regexp.MustCompile(`^\d([.,]\d{1,15})?[eE][-+]?\d\d?$`)

var currencySigns = map[string]string{"zł": "PLN", "zl": "PLN", "euro": "EUR", "€": "EUR", "$": "USD", "us$": "USD", "£": "GBP", "kč": "CZK"}

// currencyOf returns the ISO 4217 code for a currency's sign or code, or "".
func currencyOf(sign string) string {
	if code := currencySigns[strings.ToLower(sign)]; code != "" || len(sign) != 3 {
		return code
	}
	if unit, err := currency.ParseISO(sign); err == nil {
		return unit.String()
	}
	return ""
}

// splitAmount parts an amount's digits from its currency's sign or code. Text of any other form comes back whole.
func splitAmount(text string) (digits, sign string) {
	if scientific.MatchString(text) {
		if exact, ok := new(big.Rat).SetString(strings.Replace(text, ",", ".", 1)); ok {
			return exact.FloatString(6), ""
		}
	}
	if parts := amountParts.FindStringSubmatch(text); parts != nil {
		if sign = parts[1] + parts[3]; sign == "" || currencyOf(sign) != "" {
			return parts[2], sign
		}
	}
	return text, ""
}

// ParseAmount reads an amount that may bear the sign or the code of the network's currency, such as "1,50 zł". It refuses one in any other.
func ParseAmount(text, networkCurrency string) (market.Micros, error) {
	digits, sign := splitAmount(oneLine(text))
	amount, err := market.ParseMicros(digits)
	if err != nil {
		return 0, err
	}
	return amount, checkCurrency(sign, networkCurrency)
}

// isBlank is true of an empty cell, and of the dash by which an accountant's format or a report shows one.
func isBlank(text string) bool { return strings.Trim(text, "-–— ") == "" }

var noLimitWords = setOf("none nolimit unlimited noenddate notset all any brak bezlimitu wszystkie")

// isNone is true of a cell that asks for no limit. Google Ads Editor writes that as [].
func isNone(text string) bool { return text == "[]" || noLimitWords[fold(text)] }

var (
	yesWords = setOf("1 yes y true tak prawda x on enabled enable active running live eligible approved " +
		"aktywna aktywny aktywne wlaczona wlaczony wlaczone wlaczono")
	noWords = setOf("0 no n false nie falsz off paused pause disabled inactive stopped removed deleted ended expired draft archived disapproved " +
		"nieaktywna nieaktywny nieaktywne wstrzymana wstrzymany wstrzymane wstrzymano wylaczona wylaczony wylaczone usunieta usuniety zakonczona szkic")
)

// parseStatus reports whether a status such as Enabled, Paused or "tak" lets an ad run.
func parseStatus(text string) (bool, error) {
	key := fold(text)
	if !yesWords[key] && !noWords[key] {
		return false, market.Invalidf("", "%.40q is not a status: write enabled or paused", text)
	}
	return yesWords[key], nil
}

// webAddress adds https to an address that starts with a public domain name. Anything else,
// such as a file name or a path, is left for validation to refuse.
func webAddress(text string) string {
	if !strings.Contains(strings.SplitN(text, "?", 2)[0], "://") {
		completed := "https://" + strings.TrimPrefix(text, "//")
		u, err := url.Parse(completed)
		if err != nil || u.User != nil || strings.Contains(text, " ") {
			return text
		}
		host := strings.ToLower(u.Hostname())
		suffix, icann := publicsuffix.PublicSuffix(host)
		if known := icann || strings.Contains(suffix, "."); !known || suffix == host {
			return text
		}
		return completed
	}
	return strings.ReplaceAll(text, " ", "%20")
}

var languageNames = map[string]string{"polish": "pl", "polski": "pl", "english": "en", "angielski": "en"}

// languageCode reads PL, pl-PL, en_GB and the names of the network's own two languages.
func languageCode(text string) string {
	return cmp.Or(languageNames[strings.ToLower(text)], market.LanguageOf(text), text)
}

// splitList splits text at any of the separators, and drops blank entries.
func splitList(text, separators string) []string {
	var list []string
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if entry = oneLine(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}
