package robots

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// A ruleSet is a list of rules to be changed, compared or written out.
type ruleSet []rule

// rules returns the rules of all the policy's groups.
func (p Policy) rules() (set ruleSet) {
	if p.index != nil {
		for _, group := range p.index.groups {
			set = append(set, p.index.file.rulesOf(group)...)
		}
	}
	return set
}

// coversSite reports whether the rule matches every path.
func (r rule) coversSite() bool {
	value, anchored := strings.CutSuffix(r.value, "$")
	if value == "" || (anchored && !strings.HasSuffix(value, "*")) {
		return false
	}
	rest := strings.Trim(value, "*")
	return rest == "" || rest == "/"
}

func (r rule) closesSite() bool { return !r.allow && r.coversSite() }
func (r rule) opens() bool      { return r.allow && r.value != "" }

func (r rule) String() string {
	if r.allow {
		return "Allow: " + r.value
	}
	return "Disallow: " + r.value
}

// closed reports whether the rules refuse every path.
func (s ruleSet) closed() bool {
	return slices.ContainsFunc(s, rule.closesSite) && !slices.ContainsFunc(s, rule.opens)
}

func (s ruleSet) without(drop func(rule) bool) ruleSet {
	return slices.DeleteFunc(slices.Clone(s), drop)
}

// meaning returns a text that two sets share only if they give the same verdicts.
func (s ruleSet) meaning() string {
	if s.closed() {
		return "closed"
	}
	var lines []string
	refuses := false
	for _, r := range s {
		if r.value != "" {
			lines = append(lines, r.String())
			refuses = refuses || !r.allow
		}
	}
	if !refuses {
		return "open"
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// lines returns the body of a group. It always has a rule, so that the group ends there.
func (s ruleSet) lines(delay time.Duration) []string {
	var lines []string
	for _, r := range s {
		if r.value != "" {
			lines = append(lines, r.String())
		}
	}
	if lines == nil {
		lines = []string{"Disallow:"}
	}
	if delay > 0 {
		lines = append(lines, "Crawl-delay: "+strconv.FormatFloat(delay.Seconds(), 'f', -1, 64))
	}
	return lines
}

// A group is a run of User-agent lines with the rules below them.
type group struct {
	agents []agent
	rules  ruleSet
}

func (f *File) groups() []group {
	var groups []group
	for first, next := 0, 0; first < len(f.agents); first = next {
		a := &f.agents[first]
		for next < len(f.agents) && f.agents[next].from == a.from {
			next++
		}
		groups = append(groups, group{f.agents[first:next], f.rulesOf(a)})
	}
	return groups
}

// groupEnd returns the lines that must precede a group added to the file, if
// any: User-agent lines with no rule below them would share the new group's rules.
func (f *File) groupEnd() []string {
	if n := len(f.agents); n > 0 && f.agents[n-1].from == f.agents[n-1].to {
		return []string{"Disallow:"}
	}
	return nil
}

// addition returns lines as the text to append to a file, with the file's own line breaks.
func addition(text string, lines []string) string {
	newline := newlineOf(text)
	if text != "" && !endsLine(text) {
		lines = slices.Concat([]string{""}, lines)
	}
	return strings.Join(lines, newline) + newline
}

// newlineOf returns the line break that a file uses first.
func newlineOf(text string) string {
	switch i := strings.IndexAny(text, "\r\n"); {
	case i < 0:
		return "\n"
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	default:
		return text[i : i+1]
	}
}

func endsLine(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}
