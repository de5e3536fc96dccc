package locale

import (
	"strings"
	"testing"
	"time"

	"github.com/trafny/trafny/internal/market"
)

func TestFormats(t *testing.T) {
	zone := time.FixedZone("CET", 3600)
	en, pl := New("en", "USD", zone), New("pl", "PLN", zone)
	now := time.Date(2027, time.October, 4, 23, 30, 0, 0, time.UTC)
	for _, c := range [][2]string{
		{en.Number(1234567), "1,234,567"}, {pl.Number(1234567.5), "1 234 567,5"},
		{en.Money(12_345_675_000), "$12,345.68"}, {pl.Money(12_345_674_999), "12 345,67 zł"}, {New("en", "PLN", zone).Money(0), "PLN 0.00"},
		{en.Money(1400), "$0.0014"}, {pl.Money(-2_505_000), "−2,51 zł"}, {pl.Exact(1_234_567), "1,234567 zł"}, {pl.Typed(1200 * market.Unit), "1200,00"},
		{en.Percent(0.01234), "1.23%"}, {pl.Percent(0.4567), "45,7%"},
		{en.Time(now), "5 Oct 2027, 00:30"}, {pl.Date(now), "5 paź 2027"}, {pl.Month(market.DayOf(now, zone)), "październik 2027"},
		{en.Ago(now.Add(-time.Hour), now), "1 hour ago"}, {pl.Ago(now.Add(-22*time.Minute), now), "22 minuty temu"}, {pl.Ago(now.Add(-12*time.Minute), now), "12 minut temu"},
		{pl.Error(market.CheckLine("name", "abc", 2)), "liczba znaków: 3, a limit to 2"},
		{Match("de-DE, pl;q=0.8, en;q=0.5"), "pl"}, {Match("fr"), "en"}, {New("fr", "EUR", zone).T("common.save"), "Save"},
	} {
		if got := strings.ReplaceAll(c[0], noBreakSpace, " "); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}
