package robots

import (
	"fmt"
	"strings"
)

// A Dialect is a way of reading robots.txt. The zero value is [RFC].
type Dialect uint8

const (
	// RFC is RFC 9309 with its percent-encoding rules, and as lenient with typos
	// as Google. It reads the whole lines within the first [MaxSize] bytes.
	RFC Dialect = iota
	// Google gives the verdicts of Google's open-source parser. Like that parser,
	// it takes URLs as given and leaves any limit on a file's size to the caller.
	Google
)

// String returns "rfc" or "google".
func (d Dialect) String() string {
	if d == Google {
		return "google"
	}
	return "rfc"
}

// MarshalText returns the dialect's name, as [Dialect.String] does.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText accepts "rfc" and "google", in any case.
func (d *Dialect) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "rfc":
		*d = RFC
	case "google":
		*d = Google
	default:
		return fmt.Errorf("unknown dialect %q: use rfc or google", text)
	}
	return nil
}

// token returns the crawler's name that a User-agent value starts with, or "*".
func (d Dialect) token(value string) string {
	if value != "" && value[0] == '*' && (len(value) == 1 || isSpace(value[1])) {
		return everyone
	}
	for i := range len(value) {
		c := value[i]
		if isLetter(c) || c == '-' || c == '_' || (d != Google && isDigit(c)) {
			continue
		}
		return value[:i]
	}
	return value
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isSpace(c byte) bool  { return c == ' ' || ('\t' <= c && c <= '\r') }
