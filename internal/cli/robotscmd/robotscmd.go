// Package robotscmd is the "trafny robots" command: check, lint and write.
package robotscmd

import (
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/trafny/trafny/robots"
)

// Command holds the subcommands, for kong.
type Command struct {
	Check Check `cmd:"" help:"Say which crawlers may read a URL, and which line decides."`
	Lint  Lint  `cmd:"" help:"Explain the mistakes in a robots.txt, with their fixes."`
	Write Write `cmd:"" help:"Make or amend a robots.txt for a wish such as \"ads yes, search engines no\"."`
}

// Env is what the subcommands need from outside.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Fetch requests a robots.txt. The body should hold up to one byte more than
	// robots.MaxSize, so that a longer file can be reported.
	Fetch func(ctx context.Context, robotsURL string) (robots.Fetched, error)
}

func jsonLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// plain makes a site's text safe for a terminal, and for a cell of a table.
func plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
