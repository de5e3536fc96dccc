// Package robots parses, matches, lints and writes robots.txt files.
//
// [Parse] never rejects a file. [File.For] picks the rules that bind one
// crawler, and [Policy.Check] judges a URL by them, naming the line and the
// group that decided:
//
//	policy := robots.Parse(body).For("ExampleBot")
//	if v := policy.Check("https://example.com/drafts/1"); !v.Allowed {
//		log.Printf("line %d: %s", v.Line, v.Rule)
//	}
//
// A crawler should hand the whole HTTP answer to [Resolve] instead of parsing
// its body, since a 404 and a 503 mean opposite things.
//
// For the people who keep a robots.txt, [Lint] explains mistakes, [Crawlers]
// tells how well-known crawlers read the file, and [Amend] and [Unblock] write
// the lines that they need.
//
// Everything here is safe for concurrent use. The package does no I/O and
// imports only the standard library.
package robots
