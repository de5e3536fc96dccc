package robots

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxPerCode = 100 // findings of one code, so that notes never crowd out errors
	maxQuote   = 200 // characters of the file that a finding repeats
)

// Lint explains the mistakes in a robots.txt, in the order of their lines.
// A clean file has none. After 100 findings of one code comes a single one with
// the code "more", in place of the rest.
func Lint(data []byte, lang Language) []Finding {
	l := &linter{lang: lang, counts: map[string]int{}}
	if m := wrongFormat(data); m != nil {
		l.report(1, m)
		return l.findings
	}
	read := clip(data)
	last := l.lines(string(read))
	if len(data) > MaxSize {
		l.report(last+1, msgTooLarge)
	}
	l.groups(Parse(read))
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return l.findings
}

type linter struct {
	lang     Language
	findings []Finding
	counts   map[string]int // by code
}

// report adds a finding. The args replace {1}, {2} and so on in the message's texts.
func (l *linter) report(line int, m *message, args ...string) {
	l.counts[m.code]++
	switch count := l.counts[m.code]; {
	case count == maxPerCode+1:
		m, args = msgMore, []string{m.code}
	case count > maxPerCode:
		return
	}
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", printable(arg))
	}
	fill, text := strings.NewReplacer(pairs...), m.english
	if l.lang == Polish {
		text = m.polish
	}
	l.findings = append(l.findings, Finding{line, m.code, fill.Replace(text.says), fill.Replace(text.fix), m.severity})
}

// printable shortens a piece of the file, and spells out what a terminal would hide or obey.
func printable(s string) string {
	var out strings.Builder
	for count := 0; s != ""; count++ {
		if count == maxQuote {
			return out.String() + "…"
		}
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02X`, s[0])
		case r == '\t':
			out.WriteByte(' ')
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// wrongFormat returns the message for data that is not a robots.txt at all, or nil.
func wrongFormat(data []byte) *message {
	start := data[:min(len(data), 1024)]
	// In UTF-16 every other byte of Latin text is zero; in UTF-32, three of four.
	if bytes.HasPrefix(start, []byte("\xFF\xFE")) || bytes.HasPrefix(start, []byte("\xFE\xFF")) ||
		bytes.Count(start, []byte{0}) > len(start)/3 {
		return msgUTF16
	}
	start = bytes.TrimSpace(bytes.TrimPrefix(start, []byte(byteOrderMark)))
	switch {
	case bytes.HasPrefix(start, []byte(`{\rtf`)):
		return msgRichText
	case bytes.HasPrefix(start, []byte("<")) && len(Parse(data).agents) == 0:
		// With a group among the markup, which crawlers obey, it is judged line by line instead.
		return msgHTML
	}
	return nil
}
