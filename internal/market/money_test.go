package market

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestAmountsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]Micros{
		"0.5": 500_000, "0,50": 500_000, ".5": 500_000, "0,125": 125_000, "12": 12 * Unit, "1 200,00": 1200 * Unit, "1\u00a0200": 1200 * Unit,
		"1,200.50": 1_200_500_000, "1.200,50": 1_200_500_000, "1,000,000": 1_000_000 * Unit, "0.000001": 1, "1200.125": 1_200_125_000,
		" 12 ": 12 * Unit, "1'200.50": 1_200_500_000, "1\u202f200\u202f000": 1_200_000 * Unit,
	} {
		if got, err := ParseMicros(text); got != want || err != nil {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"1,200": "two ways", "1.200": "write 1200 or 1.2000", "": "not an amount", "-1": "not an amount", "1e3": "not an amount",
		"0.0000001": "not an amount", "1000000001": "not an amount", "1,2,3": "not an amount", ",": "not an amount",
		"0 50": "not an amount", "12'50": "not an amount", "1 20,5": "not an amount",
	} {
		if _, err := ParseMicros(text); CodeOf(err) != Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestPrintedAmountsReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, step := range []Micros{1, 1000, Cent, Unit} {
		for range 2000 {
			want := Micros(random.Int64N(2_000_000)) * step
			if got, err := ParseMicros(want.String()); got != want || err != nil {
				t.Fatalf("%s: got %d, %v", want, got, err)
			}
		}
	}
}

func TestDaysFollowTheZone(t *testing.T) {
	warsaw := time.FixedZone("", 3600)
	day := DayOf(time.Date(2027, 3, 1, 23, 30, 0, 0, time.UTC), warsaw)
	if parsed, err := ParseDay("2027-03-02"); day != parsed || err != nil || day.Start(warsaw).UTC().Hour() != 23 {
		t.Errorf("got %s, starting at %s", day, day.Start(warsaw))
	}
}
