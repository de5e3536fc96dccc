package robots

import (
	"bytes"
	"strings"
)

const (
	byteOrderMark = "\xEF\xBB\xBF"
	googleMaxLine = 16663 // bytes
)

// A key is what a line sets.
type key uint8

const (
	keyNone    key = iota // a blank line or a comment
	keyUnknown            // anything else that is not below
	keyAgent
	keyAllow
	keyDisallow
	keySitemap
	keyDelay
)

// spellings lists how each key may start, the right way first.
var spellings = [...][]string{
	keyAgent:    {"user-agent", "useragent", "user agent"},
	keyAllow:    {"allow"},
	keyDisallow: {"disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"},
	keySitemap:  {"sitemap", "site-map"},
	keyDelay:    {"crawl-delay", "crawldelay", "crawl delay"},
}

// A line is one line of a file, taken apart. Its strings share the file's memory.
type line struct {
	number      int
	start, end  int    // offsets in the file; end is past the line break
	text        string // without surrounding space
	name, value string // name is the key as it was spelled
	key         key
	colon       bool
}

func (l *line) isRule() bool { return l.key == keyAllow || l.key == keyDisallow }

// A scanner steps through a file's lines.
type scanner struct {
	line
	src     string
	dialect Dialect
	// Offsets of the next such bytes. Each is sought again only once it is
	// passed, so a file that has none is searched for it once.
	lf, cr, hash int
}

func newScanner(src string, d Dialect) scanner {
	s := scanner{src: src, dialect: d, lf: -1, cr: -1, hash: -1}
	for s.end < min(len(src), len(byteOrderMark)) && src[s.end] == byteOrderMark[s.end] {
		s.end++
	}
	return s
}

// seek moves *at to the first c at or after the line's start, or to the file's end.
func (s *scanner) seek(at *int, c byte) int {
	if *at < s.start {
		*at = len(s.src)
		if i := strings.IndexByte(s.src[s.start:], c); i >= 0 {
			*at = s.start + i
		}
	}
	return *at
}

// next moves to the next line, and reports whether there is one.
func (s *scanner) next() bool {
	if s.end >= len(s.src) {
		return false
	}
	s.number++
	s.start = s.end
	stop := min(s.seek(&s.lf, '\n'), s.seek(&s.cr, '\r'))
	s.end = min(stop+1, len(s.src))
	if s.cr == stop && s.lf == stop+1 && s.lf < len(s.src) {
		s.end++
	}
	if s.dialect == Google {
		stop = min(stop, s.start+googleMaxLine)
		if i := strings.IndexByte(s.src[s.start:stop], 0); i >= 0 {
			stop = s.start + i
		}
	}
	s.text = trimSpace(s.src[s.start:stop])
	content := s.text
	if s.seek(&s.hash, '#') < stop {
		content = trimSpace(s.src[s.start:s.hash])
	}
	s.split(content)
	return true
}

// split sets the line's key and value from its text without the comment.
func (l *line) split(content string) {
	l.colon = true
	// Most lines of most files are spelled just so.
	if value, ok := strings.CutPrefix(content, "Disallow:"); ok {
		l.key, l.name, l.value = keyDisallow, "Disallow", trimSpace(value)
		return
	}
	at := strings.IndexByte(content, ':')
	if at < 0 {
		l.colon = false
		at = strings.IndexAny(content, " \t")
		if at < 0 || strings.ContainsAny(strings.TrimLeft(content[at:], " \t"), " \t") {
			l.key, l.name, l.value = keyUnknown, content, ""
			if content == "" {
				l.key = keyNone
			}
			return
		}
	}
	l.name, l.value = trimSpace(content[:at]), trimSpace(content[at+1:])
	l.key = keyOf(l.name)
}

func keyOf(name string) key {
	for k := keyAgent; k <= keyDelay && name != ""; k++ {
		if name[0]|0x20 != spellings[k][0][0] {
			continue
		}
		for _, spelling := range spellings[k] {
			if hasPrefixFold(name, spelling) {
				return k
			}
		}
	}
	return keyUnknown
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// trimSpace trims ASCII space only: to a crawler, a no-break space is text.
func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// clip returns the whole lines within the first MaxSize bytes. Half a line
// must not count: "Allow: /public" could become "Allow: /".
func clip(data []byte) []byte {
	if len(data) <= MaxSize {
		return data
	}
	return wholeLines(data[:MaxSize+1])
}

// wholeLines returns data up to its last line break.
func wholeLines(data []byte) []byte {
	return data[:max(0, bytes.LastIndexAny(data, "\r\n"))]
}
