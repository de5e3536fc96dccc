package geo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trafny/trafny/internal/market"
)

func TestOnlyPlacesThatCanBeToldAreTaken(t *testing.T) {
	dbIP := writeFile(t, record{"PL", "", "Masovia", "Warsaw"}, record{"PL", "", "Silesia", "Bielsko-Biala"}, record{"DE", "", "Bavaria", "Munich"}, record{"PL", "", "Masovia", "Plonsk"})
	geoLite := writeFile(t, record{"DE", "BY", "Bavaria", "Munich"})
	country, headers := Config{CountryHeader: "Country"}, Config{CountryHeader: "Country", RegionHeader: "Region", CityHeader: "City"}
	for _, c := range []struct {
		sources     Config
		kind        Kind
		typed, want string
	}{
		{Config{}, Countries, "PL", "[PL] reaches nobody"},
		{Config{CityHeader: "City"}, Cities, "Warsaw", "[Warsaw] reaches nobody"},
		{country, Countries, "UK, pl,DEU,XK,Polska,Niemcy,United States", "[GB PL DE XK US]"},
		{country, Countries, "EU", "is not a country"},
		{country, Countries, "EN", "is not a country"},
		{country, Countries, "ZZ", "is not a country"},
		{country, Regions, "PL-14", "[PL-14] reaches nobody"},
		{Config{File: writeFile(t, record{country: "PL"})}, Cities, "Warsaw", "[Warsaw] reaches nobody"},
		{Config{File: dbIP}, Regions, "województwo śląskie,Masovian Voivodeship", "[PL-24 PL-14]"},
		{Config{File: dbIP}, Regions, "DE-BY", "not among the places"},
		{Config{File: dbIP}, Cities, "warszawa,Bielsko Biala,Monachium,Płońsk", "[Warszawa Bielsko-Biała Monachium Płońsk]"},
		{Config{File: dbIP}, Cities, "Warszwa", "not among the places"},
		{Config{File: geoLite}, Regions, "bavaria,de-by", "[DE-BY]"},
		{headers, Regions, "uk-eng,Lesser Poland", "[GB-ENG PL-12]"},
		{headers, Regions, "PL-99", "not among the places"},
		{headers, Regions, "XX-14", "not among the places"},
		{headers, Cities, "lodz,Pcim", "[Łódź Pcim]"},
	} {
		var typed market.Targeting
		*c.kind.In(&typed) = strings.Split(c.typed, ",")
		atlas := atlasOf(t, c.sources)
		err := atlas.Resolve(&typed, &market.Targeting{})
		got := fmt.Sprint(*c.kind.In(&typed))
		if !atlas.Reaches(&typed) {
			got += " reaches nobody"
		}
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %s, %v; want %s", c.typed, got, err, c.want)
		}
	}
}

func TestACampaignKeepsPlacesThatCanNoLongerBeTold(t *testing.T) {
	stored := market.Targeting{Countries: []string{"PL"}, Regions: []string{"PL-14"}, Cities: []string{"Łódź"}}
	typed := market.Targeting{Countries: []string{"Polska"}, Regions: []string{"mazowieckie"}, Cities: []string{"Łódź"}}
	if err := atlasOf(t, Config{}).Resolve(&typed, &stored); err != nil || fmt.Sprint(typed) != fmt.Sprint(stored) {
		t.Errorf("got %v, %v", typed, err)
	}
}

func TestSuggestionsAreTakenAsTheyAre(t *testing.T) {
	atlas := atlasOf(t, Config{File: writeFile(t,
		record{"PL", "14", "Mazovia", "Warka"}, record{"PL", "14", "Mazovia", "Warsaw"}, record{"PL", "14", "Mazovia", "Warsaw"},
		record{"NL", "LI", "Limburg", "Venlo"}, record{"BE", "VLI", "Limburg", "Genk"},
	)})
	for _, c := range []struct {
		kind                  Kind
		start, language, want string
	}{
		{Cities, "war", "en", "[Warsaw Warka]"},
		{Cities, "warsz", "en", "[Warszawa]"},
		{Regions, "maz", "pl", "[mazowieckie]"},
		{Regions, "limb", "en", "[Limburg NL-LI]"},
		{Countries, "niem", "en", "[Germany]"},
		{"planets", "m", "en", "[]"},
	} {
		if got := fmt.Sprint(atlas.Suggest(c.kind, c.start, c.language)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.start, got, c.want)
		}
	}
}

func atlasOf(t *testing.T, sources Config) *Atlas {
	t.Helper()
	locator, err := Open(sources)
	if err != nil {
		t.Fatal(err)
	}
	defer locator.Close()
	coverage, err := locator.Coverage(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return NewAtlas(coverage)
}
