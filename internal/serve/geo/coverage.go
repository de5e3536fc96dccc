package geo

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// Coverage says which places a node's sources can tell. It is stored, for the nodes and commands that check targeting.
type Coverage struct {
	Countries bool `json:"countries"`
	// AnyRegion and AnyCity are set for a source that comes with no list, such as a header.
	AnyRegion bool `json:"any_region"`
	AnyCity   bool `json:"any_city"`
	// Regions has a code and a name, and Cities a city's names, separated by "|". Those with the most networks come first.
	Regions []string `json:"regions"`
	Cities  []string `json:"cities"`
}

// Unknown stands for sources that have not been looked at yet, and rules out no place.
var Unknown = Coverage{Countries: true, AnyRegion: true, AnyCity: true}

// Sources returns a text that changes whenever Coverage would give another answer.
func (l *Locator) Sources() string {
	sources := fmt.Sprintf("headers %t %t %t", l.config.CountryHeader != "", l.config.RegionHeader != "", l.config.CityHeader != "")
	if l.file != nil {
		sources += fmt.Sprintf(", file %s %d %d", l.file.Metadata.DatabaseType, l.file.Metadata.BuildEpoch, l.file.Metadata.NodeCount)
	}
	return sources
}

// Coverage lists what the sources can tell. It reads the whole file, which takes seconds for one of all the world's cities.
func (l *Locator) Coverage(ctx context.Context) (Coverage, error) {
	// Locate reads the other headers only beside a country's.
	header := l.config.CountryHeader != ""
	coverage := Coverage{Countries: header, AnyRegion: header && l.config.RegionHeader != "", AnyCity: header && l.config.CityHeader != ""}
	if l.file == nil {
		return coverage, nil
	}
	networks := map[uintptr]int{}
	for found := range l.file.Networks() {
		if err := cmp.Or(found.Err(), ctx.Err()); err != nil {
			return Coverage{}, fmt.Errorf("list the places in %s: %w", l.config.File, err)
		}
		networks[found.Offset()]++
	}
	regions, cities := map[string]int{}, map[string]int{}
	for offset, count := range networks {
		record := l.file.LookupOffset(offset)
		place := decode(record)
		if coverage.Countries = coverage.Countries || place.Country != ""; place.Region != "" {
			regions[cmp.Or(voivodeships.find(place.Region), place.Region+"|"+regionName(record))] += count
		}
		if place.City != "" {
			cities[place.City] += count
		}
	}
	coverage.Regions, coverage.Cities = commonestFirst(regions), commonestFirst(cities)
	return coverage, nil
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
