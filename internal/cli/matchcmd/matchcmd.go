// Package matchcmd is the commands "trafny read", "match" and "model", and the
// flags of every command that matches text.
package matchcmd

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"strings"
	"unicode"
)

// Env is what the commands need from outside.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Fetch requests a page. Any answer but a success is an error.
	Fetch func(ctx context.Context, url string) (body []byte, contentType string, err error)
}

func jsonLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// rounded keeps three decimals, which is all that a weight or a fit means.
func rounded(x float32) float64 { return math.Round(float64(x)*1000) / 1000 }

// orEmpty makes JSON print a missing list as [], not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// oneLine makes a stranger's text safe for a terminal, and cuts it to limit characters.
func oneLine(text string, limit int) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(letters) > limit {
		return string(letters[:limit-1]) + "…"
	}
	return string(letters)
}
