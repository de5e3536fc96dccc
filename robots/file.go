package robots

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// MaxSize is how much of a file crawlers read, in bytes (RFC 9309, 2.5).
// Download one byte more, so that a longer file can be told from one that fits.
const MaxSize = 500 << 10

// everyone is the name of the group that binds crawlers with none of their own.
const everyone = "*"

// A File is a parsed robots.txt. It never changes. A nil or zero File allows everything.
type File struct {
	dialect  Dialect
	closed   bool // the file could not be fetched, so everything is refused
	agents   []agent
	text     string
	rules    []span
	sitemaps []string
}

// An agent is a User-agent line.
type agent struct {
	name     string
	line     int
	from, to int // its group's rules are File.rules[from:to]
	delay    time.Duration
	index    atomic.Pointer[index] // kept on the first line of each name, once asked for
}

// A span is where a rule stands in File.text. Having no pointers, a long list
// of them costs the garbage collector nothing.
type span struct {
	start, end           int32
	valueStart, valueEnd int32
	line                 int32
	allow                bool
}

func (f *File) rule(i int) rule {
	s := &f.rules[i]
	return rule{f.text[s.start:s.end], f.text[s.valueStart:s.valueEnd], s.line, s.allow}
}

// rulesOf returns the rules of an agent's group.
func (f *File) rulesOf(a *agent) ruleSet {
	set := make(ruleSet, 0, a.to-a.from)
	for i := a.from; i < a.to; i++ {
		set = append(set, f.rule(i))
	}
	return set
}

// A rule is an Allow or Disallow line.
type rule struct {
	text, value string
	line        int32
	allow       bool
}

// Parse reads a robots.txt in the [RFC] dialect.
// Lines that mean nothing are skipped; [Lint] reports them. The File keeps no reference to data.
func Parse(data []byte) *File { return RFC.Parse(data) }

// Parse reads a robots.txt in this dialect, and is otherwise like the function [Parse].
func (d Dialect) Parse(data []byte) *File {
	if d != Google {
		data = clip(data)
	}
	f := &File{dialect: d, text: string(data[:min(len(data), math.MaxInt32)])}
	f.rules = make([]span, 0, min(bytes.Count(data, []byte{'\n'}), len(data)/len("Allow: /\n")))
	group := 0     // the current group's first agent
	undelayed := 0 // its first agent that no Crawl-delay has followed yet
	s := newScanner(f.text, d)
	for s.next() {
		switch s.key {
		case keyAgent:
			if len(f.agents) > 0 && f.agents[group].from < len(f.rules) {
				f.endGroup(group)
				group, undelayed = len(f.agents), len(f.agents)
			}
			f.agents = append(f.agents, agent{name: d.token(s.value), line: s.number, from: len(f.rules)})
		case keyAllow, keyDisallow:
			if len(f.agents) > 0 {
				f.rules = append(f.rules, span{
					start: int32(s.textAt), end: int32(s.textAt + len(s.text)),
					valueStart: int32(s.valueEnd - len(s.value)), valueEnd: int32(s.valueEnd),
					line: int32(s.number), allow: s.key == keyAllow,
				})
			}
		case keyDelay:
			if delay, ok := parseDelay(s.value); ok {
				for ; undelayed < len(f.agents); undelayed++ {
					f.agents[undelayed].delay = delay
				}
			}
		case keySitemap:
			if s.value != "" {
				f.sitemaps = append(f.sitemaps, s.value)
			}
		}
	}
	f.endGroup(group)
	return f
}

func (f *File) endGroup(first int) {
	for i := first; i < len(f.agents); i++ {
		f.agents[i].to = len(f.rules)
	}
}

// parseDelay reads a number of seconds, with a decimal point or comma.
func parseDelay(value string) (time.Duration, bool) {
	if strings.Trim(value, "0123456789.,") != "" {
		return 0, false
	}
	seconds, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64)
	if err != nil {
		return 0, false
	}
	const longest = 365 * 24 * time.Hour // leaves callers room to add to it
	return time.Duration(math.Round(min(seconds, longest.Seconds()) * float64(time.Second))), true
}

// Sitemaps returns the values of the Sitemap lines, as written and in order.
func (f *File) Sitemaps() []string {
	if f == nil {
		return nil
	}
	return slices.Clone(f.sitemaps)
}

// For returns the rules for the first of agents that the file names, or else
// those for "*". Names match whole, in any case, and all groups of one name
// merge. In the [RFC] dialect, what follows a name is ignored: "ExampleBot/2.1"
// is "ExampleBot".
//
// The first call for a group indexes its rules; later calls reuse the index.
func (f *File) For(agents ...string) Policy {
	if f == nil {
		return Policy{}
	}
	if f.closed {
		return Policy{closed: true}
	}
	if p := f.named(agents...); p.index != nil {
		return p
	}
	return f.named(everyone)
}

// named is For without the fall back on "*".
func (f *File) named(agents ...string) Policy {
	for _, name := range agents {
		if f.dialect != Google {
			if name = f.dialect.token(trimSpace(name)); name == "" {
				continue
			}
		}
		for i := range f.agents {
			if a := &f.agents[i]; a.is(name) {
				if a.index.Load() == nil {
					a.index.CompareAndSwap(nil, newIndex(f, f.linesOf(name)))
				}
				return Policy{index: a.index.Load()}
			}
		}
	}
	return Policy{}
}

func (a *agent) is(name string) bool {
	return len(a.name) == len(name) && strings.EqualFold(a.name, name)
}

// linesOf returns the User-agent lines with the name, one for each group.
func (f *File) linesOf(name string) []*agent {
	var found []*agent
	for i := range f.agents {
		if a := &f.agents[i]; a.is(name) && (found == nil || found[len(found)-1].from != a.from) {
			found = append(found, a)
		}
	}
	return found
}
