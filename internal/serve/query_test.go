package serve

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func TestUnescapeAgreesWithTheStandardLibrary(t *testing.T) {
	pieces := []string{"%", "%2F", "%2b", "%25", "%00", "%C5%BC", "%g1", "+", "a", "7", "ż", strings.Repeat("long", 70)}
	random := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		var text string
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		want, err := url.QueryUnescape(text)
		if got, ok := unescape(text); got != want || ok != (err == nil) {
			t.Fatalf("%q gave %q, %v; want %q, %v", text, got, ok, want, err)
		}
	}
}
