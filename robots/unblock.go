package robots

import (
	"strconv"
	"strings"
)

// Unblock returns the lines to paste at the end of a file so that agents[0] may
// read url. The agents are the crawler's names, as given to [File.For].
//
// The lines lift the rules that refuse url, with all that those rules cover, and
// only for that crawler. A crawler with a group of its own gets an Allow as strong
// as the rule that refuses. Any other gets a group that repeats the rest of the
// rules which bound it so far, since a named crawler obeys no other group.
//
// The result is checked by parsing the file with it. It is "" if url is allowed
// already, or if no pasted lines can help, as in a file over [MaxSize].
func Unblock(data []byte, url string, agents ...string) string {
	file := Parse(data)
	policy := file.For(agents...)
	if len(agents) == 0 || policy.Check(url).Allowed {
		return ""
	}
	name := RFC.token(trimSpace(agents[0]))
	lines := append(file.groupEnd(), "User-agent: "+name)
	if x := policy.index; x.groups[0].is(name) {
		lines = append(lines, ruleLine(true, x.rules[x.decide(url).rule].value))
	} else {
		var s scratch
		s.load(RFC, url)
		lines = append(lines, policy.lines(func(r rule) bool {
			p, ok := RFC.compile(r.value)
			return r.allow || !ok || !s.matches(&p)
		})...)
	}
	newline := newlineOf(data)
	paste := strings.Join(lines, newline) + newline
	if !endsLine(string(data)) {
		paste = newline + paste
	}
	if !Parse(append(data[:len(data):len(data)], paste...)).For(agents...).Check(url).Allowed {
		return ""
	}
	return paste
}

// groupEnd returns the line that must precede a group added to the file, if
// any. User-agent lines with no rule below them would share the new group's rules.
func (f *File) groupEnd() []string {
	if n := len(f.agents); n > 0 && f.agents[n-1].from == f.agents[n-1].to {
		return []string{"Disallow:", ""}
	}
	return nil
}

// lines returns the body of a group with the policy's Crawl-delay and the rules
// that keep accepts. It always has a rule, so that the group ends there.
func (p Policy) lines(keep func(rule) bool) []string {
	var lines []string
	if p.index != nil {
		for _, group := range p.index.groups {
			for _, r := range p.index.rules[group.from:group.to] {
				if r.value != "" && keep(r) {
					lines = append(lines, ruleLine(r.allow, r.value))
				}
			}
		}
	}
	if lines == nil {
		lines = []string{"Allow: /"}
	}
	if delay := p.CrawlDelay(); delay > 0 {
		lines = append(lines, "Crawl-delay: "+strconv.FormatFloat(delay.Seconds(), 'f', -1, 64))
	}
	return lines
}

func ruleLine(allow bool, value string) string {
	if allow {
		return "Allow: " + value
	}
	return "Disallow: " + value
}

// newlineOf returns the line break that a file uses first.
func newlineOf(data []byte) string {
	for i, c := range data {
		switch {
		case c == '\n':
			return "\n"
		case c == '\r' && i+1 < len(data) && data[i+1] == '\n':
			return "\r\n"
		case c == '\r':
			return "\r"
		}
	}
	return "\n"
}

func endsLine(text string) bool {
	return text == "" || strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}
