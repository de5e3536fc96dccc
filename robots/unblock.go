package robots

import "slices"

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
		lines = append(lines, "Allow: "+x.ruleOf(x.decide(url)).value)
	} else {
		var path subject
		path.load(RFC, url)
		defer path.release()
		kept := policy.rules().without(func(r rule) bool {
			p, ok := RFC.compile(r.value)
			return r.value == "" || (!r.allow && ok && path.matches(&p))
		})
		if len(kept) == 0 {
			kept = ruleSet{{allow: true, value: "/"}} // plainer to a reader than an empty Disallow
		}
		lines = append(lines, kept.lines(policy.CrawlDelay())...)
	}
	paste := addition(string(data), lines)
	if !Parse(slices.Concat(data, []byte(paste))).For(agents...).Check(url).Allowed {
		return ""
	}
	return paste
}
