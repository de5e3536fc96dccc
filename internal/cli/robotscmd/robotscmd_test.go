package robotscmd_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/trafny/trafny/internal/cli/robotscmd"
	"github.com/trafny/trafny/robots"
)

const sample = "User-agent: *\nDisallow: /drafts/\nDisallow: test.html\n"

// run returns standard output, then standard error, then the error, with runs of spaces as one.
func run(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var out, errOut strings.Builder
	parsed, err := kong.Must(new(robotscmd.Command), kong.BindTo(t.Context(), (*context.Context)(nil))).Parse(args)
	if err == nil {
		err = parsed.Run(&robotscmd.Env{Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errOut, Fetch: fetch})
	}
	all := out.String() + "stderr: " + errOut.String()
	if err != nil {
		all += "failed: " + err.Error()
	}
	return regexp.MustCompile(" +").ReplaceAllString(all, " ")
}

func fetch(ctx context.Context, url string) (robots.Fetched, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return robots.Fetched{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return robots.Fetched{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return robots.Fetched{Status: response.StatusCode, Body: body}, err
}

func site(t *testing.T, status int) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/robots.txt" {
			t.Errorf("asked for %s", r.RequestURI)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, sample)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "robots.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCommands(t *testing.T) {
	names := map[string]string{
		"FILE": file(t, sample), "UTF16": file(t, "\xFF\xFEU\x00"), "ESCAPE": file(t, "User-agent: *\nDisallow: / #\x1b[2J"),
		"OK": site(t, 200), "GONE": site(t, 404), "LOGIN": site(t, 403), "DOWN": site(t, 503),
	}
	for _, c := range []struct{ args, stdin, want string }{
		{"check $FILE /drafts/1 --agent A --json", "",
			`^{"url":"/drafts/1","allowed":false,"line":2,"rule":"Disallow: /drafts/","group":"\*","group_line":1,"agent":"A","dialect":"rfc"}\nstderr: $`},
		{"check $FILE --agent A", "\uFEFF/a\r\n\r\n/test.html", `^allowed /a no rule matches .*\nblocked /test.html line 3: Disallow: test.html \(User-agent: \*\)\n`},
		{"check $FILE /test.html --agent A --dialect google", "", `^allowed`},
		{"check $FILE /drafts/ --agent Mediapartners-Google", "", `^blocked`},
		{"check - /a --agent A --agent B", "User-agent: B\nDisallow: /a", `^blocked`},
		{"check $FILE /test.html", "", `(?s)Trafny ads blocked \* line 3.*-Google ads allowed - not named.*Googlebot search allowed.*GPTBot AI blocked`},
		{"check $FILE /drafts/ --lang pl", "", `Bingbot wyszukiwarka zablokowane \* wiersz 2`},
		{"check $OK/drafts/1?a --agent A", "/ignored", `^blocked \S+/drafts/1\?a line 2.*\nstderr: $`},
		{"check $OK/robots.txt --agent A", "", `^allowed http://[^/]+/ `},
		{"check $OK https://example.com/a", "", `failed: .* does not bind`},
		{"check $GONE/drafts/1 --agent A", "", `^allowed.*\nstderr: .*HTTP 404`},
		{"check $DOWN/a --agent A", "", `^blocked .* unreachable\nstderr: .*HTTP 503`},
		{"check $UTF16 /a --agent A", "", `stderr: .*UTF-16`},
		{"check $ESCAPE /a", "", `#\\x1b\[2J`},
		{"check $FILE", strings.Repeat("a", 2<<20), `failed: .*over 1 MiB`},
		{"check $FILE --dialect bing", "", `failed: .*use rfc or google`},
		{"check example.com", "", `failed: .*start with https://`},
		{"check ftp://example.com", "", `failed: .*not a web address`},
		{"lint $FILE --json", "", `^{"line":3,"code":"missing-slash","message":".+","fix":".+","severity":"warning"}\nstderr: $`},
		{"lint $OK/a --lang pl", "", `/robots.txt:3: ostrzeżenie: .*\n Poprawka: Napisz`},
		{"lint $FILE --strict", "", `failed: errors and warnings`},
		{"lint - --strict", "User-agent: *\nDisallow:", `^No mistakes found.\nstderr: $`},
		{"lint $DOWN --json", "", `"code":"unreachable"`},
		{"lint -", strings.Repeat("#", 17<<20), `failed: .*over 16 MiB`},
		{"write --ad-crawlers yes --search-engines no", "", `(?s)^User-agent: \*\nDisallow: /\n.*stderr: .*Trafny ads allowed.*Googlebot search blocked`},
		{"write $OK --ai-crawlers no --json", "", `^{"changed":true,"text":"User-agent: \*\\nDisallow: /drafts/.*GPTBot`},
		{"write $GONE --ad-crawlers no", "", `^User-agent: Mediapartners-Trafny`},
		{"write $LOGIN --ad-crawlers no", "", `failed: .*HTTP 403`},
		{"write $DOWN --ad-crawlers no", "", `failed: .*HTTP 503`},
		{"write $OK --ad-crawlers no -w", "", `failed: --in-place needs`},
		{"write $FILE", "", `failed: name a wish`},
		{"write --ai-crawlers maybe", "", `failed: .*use yes or no`},
	} {
		args := strings.Fields(c.args)
		for i := range args {
			args[i] = os.Expand(args[i], func(name string) string { return names[name] })
		}
		if got := run(t, c.stdin, args...); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s: got\n%s\nwant %s", c.args, got, c.want)
		}
	}
}

func TestWriteInPlace(t *testing.T) {
	path := file(t, sample)
	if got := run(t, "", "write", path, "--ai-crawlers", "no", "-w"); !strings.HasPrefix(got, "stderr:") || !strings.Contains(got, "Wrote") {
		t.Errorf("got %s", got)
	}
	data, _ := os.ReadFile(path)
	if !strings.HasPrefix(string(data), sample) || robots.Parse(data).For("GPTBot").Check("/").Allowed {
		t.Errorf("saved %s", data)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the mode changed: %v, %v", info, err)
	}
	if got := run(t, "", "write", path, "--ai-crawlers", "no", "-w"); !strings.Contains(got, "already") {
		t.Errorf("a second time: got %s", got)
	}
}
