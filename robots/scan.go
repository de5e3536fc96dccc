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
	textAt      int    // text's offset in the file
	valueEnd    int    // the offset past value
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
		*at = s.find(c)
	}
	return *at
}

func (s *scanner) find(c byte) int {
	if i := strings.IndexByte(s.src[s.start:], c); i >= 0 {
		return s.start + i
	}
	return len(s.src)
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
	for s.textAt = s.start; s.textAt < stop && isSpace(s.src[s.textAt]); {
		s.textAt++
	}
	s.text = trimSpace(s.src[s.textAt:stop])
	content := s.text
	if s.seek(&s.hash, '#') < stop {
		content = trimSpace(s.src[s.textAt:s.hash])
	}
	s.valueEnd = s.textAt + len(content)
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
	if content == "" {
		l.key, l.name, l.value = keyNone, "", ""
		return
	}
	at := strings.IndexByte(content, ':')
	if at < 0 {
		l.colon = false
		if at = onlyGap(content); at < 0 {
			l.key, l.name, l.value = keyUnknown, content, ""
			return
		}
	}
	l.name, l.value = trimSpace(content[:at]), trimSpace(content[at+1:])
	l.key = keyOf(l.name)
}

// onlyGap returns where the first word of s ends, or -1 unless s is exactly two words.
func onlyGap(s string) int {
	gap, end := -1, -1
	for i := range len(s) {
		switch {
		case s[i] != ' ' && s[i] != '\t':
		case gap < 0:
			gap, end = i, i+1
		case i == end:
			end++
		default:
			return -1
		}
	}
	return gap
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

// hasPrefixFold reports whether s starts, in any case, with a lower-case prefix.
func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && ((s[0]|0x20 == prefix[0] && s[1:len(prefix)] == prefix[1:]) || strings.EqualFold(s[:len(prefix)], prefix))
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

// wholeLines returns data up to and with its last line break.
func wholeLines(data []byte) []byte {
	return data[:bytes.LastIndexAny(data, "\r\n")+1]
}
