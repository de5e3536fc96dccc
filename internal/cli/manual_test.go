package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestManualHasEveryFlagOfServe(t *testing.T) {
	manual, err := os.ReadFile("../../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	// A row of the table of settings starts with a flag and its default.
	listed := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `--([a-z-]+)[^|]*`[^|]*\\|([^|]*)\\|").FindAllStringSubmatch(string(manual), -1) {
		listed[row[1]] = row[2]
	}
	for _, flag := range kong.Must(&serveCommand{}, kong.NoDefaultHelp()).Model.Flags {
		if given, ok := listed[flag.Name]; !ok || !strings.Contains(given, flag.Default) {
			t.Errorf("the manual lacks --%s, or its default %q", flag.Name, flag.Default)
		}
		delete(listed, flag.Name)
	}
	for name := range listed {
		t.Errorf("the manual has --%s, and serve does not", name)
	}
}
