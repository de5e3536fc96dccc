package robots_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trafny/trafny/robots"
)

// wildcards returns a file of up to size bytes, with a rule for each value.
func wildcards(size int, value func(i int) string) []byte {
	data := []byte(star)
	for i := 0; ; i++ {
		line := "Disallow:" + value(i) + "\n"
		if len(data)+len(line) > size {
			return data
		}
		data = append(data, line...)
	}
}

// BenchmarkWildcards parses a file of MaxSize and checks an 8 KiB path. Each
// path has all the bytes and pairs that its rules ask for, so none is skipped.
func BenchmarkWildcards(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	coin := func(n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = "ab"[random.IntN(2)]
		}
		return string(text)
	}
	run := "/ba" + strings.Repeat("a", 8<<10-6) + "cab"
	for _, c := range []struct {
		name, path string
		value      func(int) string
	}{
		{"many-stars", run, func(int) string { return "/" + strings.Repeat("*a", 40) + "*ba" }},
		{"one-rule", run, func(int) string { return "/" + strings.Repeat("*a", 250<<10-20) }},
		{"short-pieces", run, func(int) string { return "*aab" }},
		{"near-misses", run, func(i int) string { return "*" + strings.Repeat("a", 3+i%20) + "baaa" }},
		{"long-pieces", run, func(int) string { return "*" + strings.Repeat("a", 200) + "b" + strings.Repeat("a", 8) }},
		{"periodic", "/" + strings.Repeat("aaaab", 1638), func(i int) string { return "*" + strings.Repeat("aaaab", i%4) + "aaaaa" }},
		{"random", "/" + coin(8<<10-1), func(int) string { return "*" + coin(36) }},
		{"escaped", "/?" + strings.Repeat("ż", 4<<10-1), func(int) string { return "*ż%C5ż" }},
	} {
		data := wildcards(robots.MaxSize, c.value)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if !robots.Parse(data).For("A").Check(c.path).Allowed {
					b.Fatal("a rule matched, which ends the check early")
				}
			}
		})
	}
}
