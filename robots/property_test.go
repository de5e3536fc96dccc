package robots_test

import (
	"bytes"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/trafny/trafny/robots"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line can still change.
	for name, value := range map[string]string{"rapid.seed": "9309", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func joined(most int, parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, most), func(s []string) string { return strings.Join(s, "") })
}

// naive judges a path by trying every rule as a regular expression, and returns the deciding line.
func naive(rules []string, path string) (allowed bool, line int) {
	allowed, longest := true, 0
	for i, rule := range rules {
		key, value, _ := strings.Cut(rule, ": ")
		body, anchored := strings.CutSuffix(value, "$")
		expr := "^" + strings.ReplaceAll(regexp.QuoteMeta(body), `\*`, ".*")
		if anchored {
			expr += "$"
		}
		allow := key == "Allow"
		if (len(value) > longest || (len(value) == longest && allow && !allowed)) && regexp.MustCompile(expr).MatchString(path) {
			allowed, line, longest = allow, i+2, len(value)
		}
	}
	return allowed, line
}

func agreeWithNaive(t *rapid.T, rules []string, path string) {
	allowed, line := naive(rules, path)
	data := []byte(star + strings.Join(rules, "\n"))
	respelled := strings.NewReplacer("a", "%61", "$", "%24").Replace(path)
	for name, v := range map[string]robots.Verdict{
		"rfc":       robots.Parse(data).For("A").Check(path),
		"respelled": robots.Parse(data).For("A").Check("https://example.com" + respelled + "#b"),
		"google":    robots.Google.Parse(data).For("A").Check("http://example.com" + path),
	} {
		if v.Allowed != allowed || v.Line != line {
			t.Fatalf("%s: got %+v, want %v by line %d", name, v, allowed, line)
		}
	}
}

func rulesOf(value *rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"Allow: /", "Disallow: /", "Disallow: *"}).Draw(t, "key") + value.Draw(t, "value")
	})
}

func TestMatcherAgreesWithANaiveOne(t *testing.T) {
	const long = "abababababababa" // makes heads alike for more than 16 bytes
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SliceOfN(rulesOf(joined(5, "a", "b", "/", "*", "$", long)), 0, 30).Draw(t, "rules")
		agreeWithNaive(t, rules, "/"+joined(6, "a", "b", "/", "$", long).Draw(t, "path"))
	})
}

func TestMatcherAgreesWithANaiveOneOnLongPaths(t *testing.T) {
	// These go first and all fail, after enough searches for the path to be indexed.
	failing := slices.Repeat([]string{"Disallow: /" + strings.Repeat("*c", 40) + "*cac"}, 2)
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SliceOfN(rulesOf(joined(8, "a", "b", "*", "*", "aaaa", "abab")), 1, 6).Draw(t, "rules")
		path := "/" + strings.Repeat("c", rapid.IntRange(128, 200).Draw(t, "padding")) + "aabccaaacc"
		for i, rule := range rules {
			rules[i] = strings.Replace(rule, ": /", ": /*", 1)
		}
		agreeWithNaive(t, append(rules, failing...), path+joined(60, "a", "b", "aaaa", "abab").Draw(t, "path"))
	})
}

var (
	someNames = []string{"*", "*", "Googlebot", "Mediapartners-Google", "Mediapartners-Trafny", "GPTBot", "Applebot", "msnbot", "Other"}
	somePaths = []string{"/", "/a", "/a/b", "/a/b.pdf", "/c", "/c.pdf"}
)

// files makes small files out of the lines that people write, in any order.
var files = rapid.Custom(func(t *rapid.T) []byte {
	lines := []string{"", "# note", "Crawl-delay: 2", "Disallow:", "Disallow: /", "Disallow: /", "Disallow: /*", "Allow: /",
		"Disallow: /a", "Allow: /a/b", "Disallow: /a/b", "Disallow: /*.pdf$", "Allow: /$", "Sitemap: https://example.com/s.xml"}
	for _, name := range someNames {
		lines = append(lines, "User-agent: "+name)
	}
	newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
	return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 0, 16).Draw(t, "lines"), newline))
})

func verdicts(p robots.Policy) (allowed []bool) {
	for _, path := range somePaths {
		allowed = append(allowed, p.Check(path).Allowed)
	}
	return allowed
}

func TestUnblockOpensTheURLToOneCrawlerAlone(t *testing.T) {
	ours := robots.Crawlers()[0].Agents()
	rapid.Check(t, func(t *rapid.T) {
		data, path := files.Draw(t, "file"), rapid.SampledFrom(somePaths).Draw(t, "path")
		paste := robots.Unblock(data, path, ours...)
		before, after := robots.Parse(data), robots.Parse(slices.Concat(data, []byte(paste)))
		if !after.For(ours...).Check(path).Allowed || before.For(ours...).Check(path).Allowed != (paste == "") {
			t.Fatalf("pasted %q", paste)
		}
		if before.For(ours...).CrawlDelay() != after.For(ours...).CrawlDelay() {
			t.Fatalf("pasting %q changed the delay", paste)
		}
		for _, name := range someNames {
			was, is := before.For(name), after.For(name)
			if name != ours[0] && (!slices.Equal(verdicts(was), verdicts(is)) || was.CrawlDelay() != is.CrawlDelay()) {
				t.Fatalf("pasting %q changed things for %s", paste, name)
			}
		}
	})
}

func TestAmendGrantsTheWishAndKeepsTheRest(t *testing.T) {
	choices := rapid.SampledFrom([]robots.Choice{robots.Keep, robots.Yes, robots.No})
	rapid.Check(t, func(t *rapid.T) {
		data := files.Draw(t, "file")
		wish := robots.Wish{Ads: choices.Draw(t, "ads"), Search: choices.Draw(t, "search"), AI: choices.Draw(t, "ai")}
		out, err := robots.Amend(data, wish)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("from\n%s\nto\n%s", data, out)
		for _, c := range robots.Crawlers() {
			was, is := verdicts(c.Policy(data)), verdicts(c.Policy(out))
			choice := map[robots.Kind]robots.Choice{robots.Ads: wish.Ads, robots.Search: wish.Search, robots.AI: wish.AI}[c.Kind]
			shut := !slices.Contains(is, true)
			followsStar := c.Kind == robots.AI && wish.Search == robots.No && shut
			if (choice == robots.No && !shut) || (choice == robots.Yes && !c.Policy(out).Check("/c").Allowed) ||
				(choice == robots.Keep && !followsStar && !slices.Equal(was, is)) {
				t.Fatalf("%s: from %v to %v", c.Name, was, is)
			}
		}
		if was := robots.Parse(data).For("Other"); was.Check("/").Group == "Other" &&
			!slices.Equal(verdicts(was), verdicts(robots.Parse(out).For("Other"))) {
			t.Fatal("an unknown crawler's own rules changed")
		}
		rest := out
		for line := range bytes.Lines(data) {
			var found bool
			if _, rest, found = bytes.Cut(rest, line); !found {
				t.Fatalf("lost %q", line)
			}
		}
		if again, err := robots.Amend(out, wish); err != nil || !bytes.Equal(again, out) {
			t.Fatalf("a second time gave %v:\n%s", err, again)
		}
	})
}

func TestShadowedRulesCanBeRemoved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SliceOfN(rulesOf(joined(3, "a", "b", "/", "*", "$")), 0, 8).Draw(t, "rules")
		data := []byte(star + strings.Join(rules, "\n"))
		paths := rapid.SliceOfN(joined(4, "a", "b", "/"), 20, 20).Draw(t, "paths")
		for _, f := range robots.Lint(data, robots.English) {
			if f.Code != "shadowed" && f.Code != "redundant" {
				continue
			}
			for _, path := range paths {
				was, _ := naive(rules, "/"+path)
				if is, _ := naive(slices.Delete(slices.Clone(rules), f.Line-2, f.Line-1), "/"+path); is != was {
					t.Fatalf("%+v, but it matters for /%s", f, path)
				}
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("\xEF\xBB\xBFUser-agent: *\r\nDisallow: /a*%2f$ # b\rAllow c\nCrawl-delay: 1,5"), "https://example.com/a%2F?b=/")
	f.Add([]byte("User-agent: Googlebot\nUser-agent: GPTBot\nDisallow: /\nAllow: /ż/index.html?a=%3A\x00\nSitemap: x"), "//ż/")
	f.Add([]byte("<p>\nuser agent: *\nDisallow: \"x\"\nDisallow: *\nUser-agent: A"), "?%")
	f.Fuzz(func(t *testing.T, data []byte, url string) {
		lines := regexp.MustCompile("\r\n|\r|\n").Split(string(data), -1)
		for _, dialect := range []robots.Dialect{robots.RFC, robots.Google} {
			v := dialect.Parse(data).For("A").Check(url)
			if (v.Line == 0 && !v.Allowed) || (v.Line > 0 && (v.GroupLine >= v.Line || !strings.Contains(lines[v.Line-1], v.Rule))) {
				t.Errorf("%v: %+v is not in the file", dialect, v)
			}
		}
		for _, finding := range robots.Lint(data, robots.Polish) {
			if text := finding.Message + finding.Fix; finding.Line > len(lines) || !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\n") {
				t.Errorf("bad finding %+v", finding)
			}
		}
		if v := robots.Parse(data).For("A").Check(url); !v.Allowed && robots.Unblock(data, url, "A") == "" {
			t.Errorf("nothing lifts %+v", v)
		}
		if out, err := robots.Amend(data, robots.Wish{Search: robots.No}); err == nil && robots.Parse(out).For().Check("/").Allowed {
			t.Errorf("still open:\n%s", out)
		}
	})
}
