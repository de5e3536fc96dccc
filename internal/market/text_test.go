package market

import "testing"

func TestLanguageTagsGiveTheirCode(t *testing.T) {
	for tag, want := range map[string]string{"pl": "pl", "PL\n": "pl", "en-GB": "en", "pl_PL": "pl", "polish": "", "x-default": "", "": ""} {
		if got := LanguageOf(tag); got != want {
			t.Errorf("%q: got %q, want %q", tag, got, want)
		}
	}
}
