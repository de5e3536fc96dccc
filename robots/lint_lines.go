package robots

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// keyNames are the keys as they are best written.
var keyNames = [...]string{
	keyAgent: "User-agent", keyAllow: "Allow", keyDisallow: "Disallow", keySitemap: "Sitemap", keyDelay: "Crawl-delay",
}

// extensions are keys that some crawlers document. They do no harm to the others.
var extensions = map[string]bool{
	"host": true, "clean-param": true, "request-rate": true, "visit-time": true,
	"content-signal": true, "content-usage": true, "license": true,
}

// lines checks each line by itself and beside its neighbours, and returns their number.
func (l *linter) lines(text string) int {
	inGroup, sawMarkup := false, false
	openAgent := 0     // the last User-agent line, until a rule follows it
	separated := false // whether something that looks like the end of its group did
	s := newScanner(text, RFC)
	for s.next() {
		if s.key != keyNone && len(s.text) > googleMaxLine {
			l.report(s.number, msgLongLine)
		}
		switch {
		case s.key == keyNone:
			separated = separated || s.text == ""
		case s.key == keyUnknown && s.text[0] == '<':
			if !sawMarkup {
				l.report(s.number, msgMarkup)
			}
			sawMarkup = true
		case !l.wellFormed(&s.line):
		case s.key == keyAgent:
			if openAgent > 0 && separated {
				l.report(openAgent, msgSharedGroup, strconv.Itoa(s.number))
			}
			l.agent(&s.line)
		case s.key == keySitemap:
			if !isWebURL(s.value) {
				l.report(s.number, msgSitemap)
			}
		case !inGroup:
			l.report(s.number, msgNoGroup)
		case s.key == keyDelay:
			if _, ok := parseDelay(s.value); !ok {
				l.report(s.number, msgCrawlDelay, s.value)
			}
			separated = true
		default:
			l.rule(&s.line)
		}
		if s.key == keyAgent {
			inGroup, openAgent, separated = true, s.number, false
		} else if s.isRule() {
			openAgent = 0
		}
	}
	return s.number
}

// wellFormed checks a line's spelling, and reports whether its value is worth checking.
func (l *linter) wellFormed(ln *line) bool {
	if i := strings.IndexFunc(ln.name+ln.value, isInvisible); i >= 0 {
		r, _ := utf8.DecodeRuneInString((ln.name + ln.value)[i:])
		l.report(ln.number, msgInvisible, string(r))
		return false
	}
	if ln.key == keyUnknown {
		l.unknown(ln)
		return false
	}
	right := keyNames[ln.key]
	// In "Sitemap https://…" the URL's colon is taken for the key's.
	if word, start, ok := strings.Cut(ln.name, " "); ok && strings.EqualFold(word, right) {
		l.report(ln.number, msgBadTypo, ln.name, right+": "+trimSpace(start)+":"+ln.value)
		return false
	}
	if !strings.EqualFold(ln.name, right) {
		l.report(ln.number, msgTypo, ln.name, right, right+": "+ln.value)
	} else if !ln.colon {
		l.report(ln.number, msgNoColon, right+": "+ln.value)
	}
	return true
}

func isInvisible(r rune) bool { return r != '\t' && !unicode.IsPrint(r) }

func (l *linter) unknown(ln *line) {
	name := strings.ToLower(ln.name)
	if name == "noindex" {
		l.report(ln.number, msgNoindex)
	} else if right := nearest(name, keyNames[keyAgent:], 2); right != "" {
		l.report(ln.number, msgBadTypo, ln.name, right+": "+ln.value)
	} else if !extensions[name] {
		l.report(ln.number, msgUnknown, ln.text)
	}
}

func (l *linter) rule(ln *line) {
	value, key := ln.value, keyNames[ln.key]+": "
	unquoted := strings.Trim(value, "\"'“”„‘’")
	switch {
	case value == "":
		if ln.key == keyAllow {
			l.report(ln.number, msgEmptyAllow)
		}
	case !utf8.ValidString(value):
		l.report(ln.number, msgNotUTF8, value)
	case unquoted != value && !strings.HasPrefix(value, unquoted):
		l.report(ln.number, msgQuoted, key+unquoted)
	case isFullURL(value):
		l.report(ln.number, msgFullURL, key+"/"+strings.TrimPrefix(RFC.pathOf(value), "/"))
	case strings.ContainsAny(value, " \t"):
		l.report(ln.number, msgSpace, value)
	case value[0] != '/' && value[0] != '*':
		meant := "/" + strings.TrimPrefix(strings.TrimPrefix(value, "./"), `\`)
		switch {
		case meant != "/"+value:
			l.report(ln.number, msgFilePath, value, key+strings.ReplaceAll(meant, `\`, "/"))
		case ln.key == keyAllow:
			l.report(ln.number, msgAllowNoSlash, meant)
		default:
			l.report(ln.number, msgNoSlash, meant)
		}
	case strings.Contains(ln.text, value+"#") && !strings.Contains(ln.text, value+"# "):
		l.report(ln.number, msgFragment, key+value)
	case strings.Contains(value[:len(value)-1], "$"):
		l.report(ln.number, msgDollar)
	case ln.key == keyDisallow && looksLikeFolder(value):
		l.report(ln.number, msgPrefix, value)
	}
}

// looksLikeFolder reports whether a value ends in a bare name, like "/tmp".
func looksLikeFolder(value string) bool {
	last, _ := utf8.DecodeLastRuneInString(value)
	return (unicode.IsLetter(last) || unicode.IsDigit(last)) && !strings.ContainsAny(value, "?*") &&
		!strings.Contains(value[strings.LastIndexByte(value, '/')+1:], ".")
}
