package robots

import "strings"

// A pattern is a rule's value, ready for matching.
type pattern struct {
	text       string // escaped, without the final "$"
	head       int32  // how many leading bytes every matching path shares with text
	length     int32  // the longer of two matching patterns wins
	anchored   bool   // the path must end where the pattern does
	plainQuery bool   // compared with the path after appendPlainQuery
}

func (p *pattern) headText() string { return p.text[:p.head] }

// sketch returns what a path must have to match the pattern, besides its head.
func (p *pattern) sketch() (needs sketch) {
	for rest := p.text[p.head:]; rest != "" && !p.plainQuery; {
		var piece string
		piece, rest, _ = cutStar(rest)
		k := sketchOf(piece)
		needs = sketch{needs.bytes | k.bytes, needs.pairs | k.pairs}
	}
	return needs
}

// compile prepares a rule's value. It reports false if the rule matches nothing.
func (d Dialect) compile(value string) (p pattern, ok bool) {
	if value == "" {
		return p, false
	}
	if value[0] != '/' && value[0] != '*' {
		if d == Google || isFullURL(value) {
			return p, false
		}
		value = "/" + value
	}
	p.text, p.anchored = strings.CutSuffix(value, "$")
	extra := len(value) - len(p.text) // bytes that count towards length, but are not in text
	if needsEscaping(p.text) {
		var buf [256]byte
		if d == Google {
			p.text = string(appendGoogle(buf[:0], p.text))
		} else {
			extra += 2 * (strings.Count(value, "%2A") + strings.Count(value, "%2a") + strings.Count(value, "%24"))
			p.text = string(appendNormal(buf[:0], p.text, '*'))
		}
	}
	p.length = int32(len(p.text) + extra)

	head := len(p.text)
	if query := strings.IndexByte(p.text, '?'); query >= 0 && d != Google && strings.ContainsAny(p.text[query:], ":/%") {
		if plain := string(appendPlainQuery(nil, p.text)); strings.ContainsAny(plain[query:], ":/") {
			p.text, p.plainQuery, head = plain, true, query+1
		}
	}
	if star := strings.IndexByte(p.text[:head], '*'); star >= 0 {
		head = star
	}
	p.head = int32(head)
	return p, true
}

func needsEscaping(pattern string) bool {
	for i := range len(pattern) {
		if c := pattern[i]; classes[c] == special && c != '*' {
			return true
		}
	}
	return false
}

// indexPageFolder returns "dir/$" for a value like "dir/index.html":
// Google takes an Allow of the second to allow the first as well.
func indexPageFolder(value string) (string, bool) {
	slash := strings.LastIndexByte(value, '/')
	if slash < 0 || !strings.HasPrefix(value[slash:], "/index.htm") {
		return "", false
	}
	return value[:slash+1] + "$", true
}

// matchesFrom reports whether the pattern matches a path whose first at bytes
// are the pattern's own, up to its first wildcard. Taking each piece between
// wildcards at its first place is always right, so nothing is ever retried.
func (p *pattern) matchesFrom(path *haystack, at int) bool {
	if at == len(p.text) {
		return !p.anchored || at == len(path.text)
	}
	rest, wild := p.text[at+1:], true
	for wild && rest != "" {
		var piece string
		piece, rest, wild = cutStar(rest)
		if !wild && p.anchored {
			return strings.HasSuffix(path.text[at:], piece)
		}
		if at = path.find(piece, at); at < 0 {
			return false
		}
		at += len(piece)
	}
	return true
}

func cutStar(s string) (before, after string, found bool) {
	if i := strings.IndexByte(s, '*'); i >= 0 {
		return s[:i], s[i+1:], true
	}
	return s, "", false
}
