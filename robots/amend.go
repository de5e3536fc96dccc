package robots

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

var errTooLarge = fmt.Errorf("the file would be over %d KiB, where crawlers stop reading: shorten it first", MaxSize>>10)

// Amend returns a robots.txt changed to grant a wish. Empty data makes a new file.
//
// Comments, other groups and line breaks stay as they are, and a line that must
// go is turned into a comment. A file that grants the wish already comes back
// unchanged. The result is read back as each of [Crawlers] reads it; if one
// would not do as wished, Amend returns an error and no file. So it does for
// data that is not plain text, or is over [MaxSize].
func Amend(data []byte, wish Wish) ([]byte, error) {
	if err := wish.validate(); err != nil {
		return nil, err
	}
	if m := wrongFormat(data); m != nil {
		return nil, errors.New(m.english.says + " " + m.english.fix)
	}
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	text := editGroups(string(data), wish.byName())
	if wish.Search == No && Parse([]byte(text)).named(everyone).index == nil {
		text = appendGroups(text, []newGroup{{[]string{everyone}, No.apply(nil).lines(0)}})
	}
	text, err := meetGoals(text, goalsOf(data, wish))
	if err != nil {
		return nil, err
	}
	if text == "" && (wish.Ads == Yes || wish.Search == Yes || wish.AI == Yes) {
		text = "User-agent: *\nDisallow:\n"
	}
	if text = addSitemaps(text, wish.Sitemaps); len(text) > MaxSize {
		return nil, errTooLarge
	}
	return []byte(text), nil
}

// editGroups applies to each group the choice for its names. Names that share a
// group but no longer its rules move to groups of their own.
func editGroups(text string, choices map[string]Choice) string {
	file := Parse([]byte(text))
	edits := map[int]edit{}
	var moved []newGroup
	for _, g := range file.groups() {
		changes := map[Choice]bool{Yes: Yes.changes(g.rules), No: No.changes(g.rules)}
		wanted := make([]Choice, len(g.agents))
		for i := range g.agents {
			if choice := choices[strings.ToLower(g.agents[i].name)]; changes[choice] {
				wanted[i] = choice
			}
		}
		stays := slices.Min(wanted) // Keep, if any name wants that
		seen := map[string]bool{}
		for i, choice := range wanted {
			if a := &g.agents[i]; choice != stays {
				edits[a.line] = edit{disable: true}
				if name := strings.ToLower(a.name); !seen[name] {
					seen[name] = true
					moved = addName(moved, a.name, choice.apply(g.rules).lines(a.delay))
				}
			}
		}
		g.edit(stays, edits)
	}
	return appendGroups(applyEdits(text, edits), moved)
}

// An edit is a change to one line.
type edit struct {
	disable bool   // turn it into a comment
	then    string // a line to put below it
}

// edit records the edits that make the group's own rules follow a choice.
func (g group) edit(choice Choice, edits map[int]edit) {
	kept := g.rules.without(choice.drops)
	last := g.agents[len(g.agents)-1].line
	for _, r := range g.rules {
		last = int(r.line)
		// An empty Disallow means "allow all" to some old crawlers.
		if choice.drops(r) || (choice == No && r.value == "") {
			edits[last] = edit{disable: true}
		}
	}
	e := edits[last]
	switch {
	case choice == No && !kept.closed():
		e.then = "Disallow: /"
	case choice == Yes && len(kept) == 0:
		e.then = "Disallow:"
	}
	edits[last] = e
}

func applyEdits(text string, edits map[int]edit) string {
	var out strings.Builder
	newline := newlineOf(text)
	s := newScanner(text, RFC)
	out.WriteString(text[:s.end]) // the byte order mark
	for s.next() {
		e, whole := edits[s.number], text[s.start:s.end]
		if e.disable {
			out.WriteString("# ")
		}
		out.WriteString(whole)
		if e.then != "" {
			if !endsLine(whole) {
				out.WriteString(newline)
			}
			out.WriteString(e.then + newline)
		}
	}
	return out.String()
}

// A goal is the rules that should bind a crawler in the end.
type goal struct {
	Crawler
	rules ruleSet
	delay time.Duration
}

func goalsOf(data []byte, wish Wish) []goal {
	var goals []goal
	for _, c := range Crawlers() {
		policy, choice := c.Policy(data), wish.forKind(c.Kind)
		unnamed := policy.index == nil || policy.index.groups[0].name == everyone
		if c.Kind == AI && choice == Keep && wish.Search == No && unnamed {
			choice = No
		}
		goals = append(goals, goal{c, choice.apply(policy.rules()), policy.CrawlDelay()})
	}
	return goals
}

func (g goal) metBy(data []byte) bool {
	policy := g.Policy(data)
	if policy.index == nil && g.Dialect.Parse(data).For(g.Name).rules().closed() {
		return false // it ignores "*", but name it, for the readers and tools that do not know
	}
	return policy.rules().meaning() == g.rules.meaning()
}

// meetGoals gives a group to each crawler that misses its goal. That can take
// rounds, since one crawler's new group may be another's fallback.
func meetGoals(text string, goals []goal) (string, error) {
	named := make([]bool, len(goals))
	for {
		var groups []newGroup
		for i, g := range goals {
			if named[i] {
				groups = addName(groups, g.Name, g.rules.lines(g.delay))
			}
		}
		result, done := []byte(appendGroups(text, groups)), true
		if len(result) > MaxSize {
			return "", errTooLarge
		}
		before := slices.Clone(named)
		for i, g := range goals {
			if g.metBy(result) {
				continue
			}
			if before[i] {
				return "", fmt.Errorf("cannot grant the wish for %s, which reads the group on line %d as its own: correct that line first",
					g.Name, g.Policy(result).Check("/").GroupLine)
			}
			named[i], done = true, false
		}
		if done {
			return string(result), nil
		}
	}
}

// A newGroup is a group to be written at the end of a file.
type newGroup struct{ names, body []string }

// addName adds a name to the last group if that has the same body, or else to a new one.
func addName(groups []newGroup, name string, body []string) []newGroup {
	if last := len(groups) - 1; last >= 0 && slices.Equal(groups[last].body, body) {
		groups[last].names = append(groups[last].names, name)
		return groups
	}
	return append(groups, newGroup{[]string{name}, body})
}

func appendGroups(text string, groups []newGroup) string {
	if len(groups) == 0 {
		return text
	}
	lines := Parse([]byte(text)).groupEnd()
	for i, g := range groups {
		if i > 0 || text != "" {
			lines = append(lines, "")
		}
		for _, name := range g.names {
			lines = append(lines, "User-agent: "+name)
		}
		lines = append(lines, g.body...)
	}
	return text + addition(text, lines)
}

func addSitemaps(text string, sitemaps []string) string {
	listed := Parse([]byte(text)).sitemaps
	var lines []string
	for _, sitemap := range sitemaps {
		if !slices.Contains(listed, sitemap) {
			listed = append(listed, sitemap)
			lines = append(lines, "Sitemap: "+sitemap)
		}
	}
	if lines == nil {
		return text
	}
	if text != "" {
		lines = slices.Insert(lines, 0, "")
	}
	return text + addition(text, lines)
}
