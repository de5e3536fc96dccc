package robots

import (
	"strings"
)

// literalStar stands for an asterisk that is no wildcard, in normalised paths
// and patterns. It cannot clash, since all bytes over 0x7F are escaped there.
const literalStar = 0xAA

const upperHex = "0123456789ABCDEF"

// What normalising does with a byte.
const (
	unreserved = iota // stays, and its escape is decoded
	reserved          // stays, and so does its escape, which means something else
	special           // needs a closer look
)

var classes = func() (table [256]uint8) {
	for i := range table {
		switch c := byte(i); {
		case isLetter(c) || isDigit(c) || strings.IndexByte("-._~$", c) >= 0:
			table[c] = unreserved
		case strings.IndexByte(":/?[]@!&'()+,;=", c) >= 0:
			table[c] = reserved
		default:
			table[c] = special
		}
	}
	return table
}()

// hexValues holds each hex digit's value, and 0xFF for other bytes.
var hexValues = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(strings.Index(upperHex, strings.ToUpper(string(rune(c)))))
	}
	return table
}()

// escapeAt returns the byte that a %xx at s[i] stands for.
func escapeAt(s string, i int) (c byte, ok bool) {
	if s[i] != '%' || i+2 >= len(s) {
		return 0, false
	}
	high, low := hexValues[s[i+1]], hexValues[s[i+2]]
	return high<<4 | low, high|low < 16
}

// normalPrefix returns how many bytes at the start of a path appendNormal would leave as they are.
func normalPrefix(path string) int {
	for i := 0; i < len(path); i++ {
		if classes[path[i]] != special {
			continue
		}
		c, ok := escapeAt(path, i)
		if !ok || classes[c] == unreserved || c == '*' || path[i+1] >= 'a' || path[i+2] >= 'a' {
			return i
		}
		i += 2
	}
	return len(path)
}

func appendEscape(dst []byte, c byte) []byte {
	return append(dst, '%', upperHex[c>>4], upperHex[c&15])
}

// appendNormal appends s in the one spelling that RFC 9309 (2.2.2) compares.
// A bare asterisk becomes star: itself in a pattern, literalStar in a path.
func appendNormal(dst []byte, s string, star byte) []byte {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if classes[c] != special {
			dst = append(dst, c)
			continue
		}
		decoded, escaped := escapeAt(s, i)
		if escaped {
			c = decoded
			i += 2
		}
		switch {
		case c == '*' && escaped:
			dst = append(dst, literalStar)
		case c == '*':
			dst = append(dst, star)
		case classes[c] == unreserved:
			dst = append(dst, c)
		default:
			dst = appendEscape(dst, c)
		}
	}
	return dst
}

// appendGoogle appends a pattern as Google's parser escapes it.
func appendGoogle(dst []byte, s string) []byte {
	for i := 0; i < len(s); i++ {
		if c, ok := escapeAt(s, i); ok {
			dst = appendEscape(dst, c)
			i += 2
		} else if s[i] > 0x7F {
			dst = appendEscape(dst, s[i])
		} else {
			dst = append(dst, s[i])
		}
	}
	return dst
}

// appendPlainQuery appends normalised s with the colons and slashes of its query
// decoded. By RFC 9309, "?to=https://a" and "?to=https%3A%2F%2Fa" are the same.
func appendPlainQuery(dst []byte, s string) []byte {
	inQuery := false
	for i := 0; i < len(s); i++ {
		c := s[i]
		inQuery = inQuery || c == '?'
		if decoded, ok := escapeAt(s, i); ok && inQuery && (decoded == ':' || decoded == '/') {
			c = decoded
			i += 2
		}
		dst = append(dst, c)
	}
	return dst
}

// pathOf returns a URL from its path on. The leading slash is missing when the
// URL has none, as in "https://example.com?q".
func (d Dialect) pathOf(url string) string {
	switch {
	case strings.HasPrefix(url, "https://"):
		return url[8+pathStart(url[8:]):]
	case d == Google && strings.HasPrefix(url, "//"):
		url = url[2:]
	}
	at := pathStart(url)
	if at > 0 && strings.HasPrefix(url[at-1:], "://") {
		at += 2 + pathStart(url[at+2:])
	}
	return url[at:]
}

// pathStart returns where the scheme or host that s starts with ends.
func pathStart(s string) int {
	for i := range len(s) {
		if c := s[i]; c == '/' || c == '?' || c == ';' || c == '#' {
			return i
		}
	}
	return len(s)
}

// isFullURL reports whether a value starts with a scheme and "://".
func isFullURL(value string) bool {
	at := pathStart(value)
	return at > 1 && isLetter(value[0]) && strings.HasPrefix(value[at-1:], "://")
}
