//go:build !race

// The race detector makes sync.Pool drop its contents at random.

package robots_test

import (
	"strings"
	"testing"

	"github.com/trafny/trafny/robots"
)

func TestCheckDoesNotAllocate(t *testing.T) {
	data := wildcards(4<<10, func(int) string { return "/*aab" })
	data = append(data, "Disallow: /*?to=/a\nAllow: /ż\n"...)
	for _, dialect := range []robots.Dialect{robots.RFC, robots.Google} {
		file := dialect.Parse(data)
		for _, url := range []string{"/", "https://example.com?to=%2Fa", "/%7eż#x", "/ab" + strings.Repeat("a", 8<<10)} {
			if n := testing.AllocsPerRun(20, func() { file.For("A").Check(url) }); n != 0 {
				t.Errorf("%v, %.30s: %v allocations", dialect, url, n)
			}
		}
	}
}
