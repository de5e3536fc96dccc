package tally

import (
	"slices"

	"github.com/trafny/trafny/internal/market"
)

// Dimension is what the rows of a report stand for.
type Dimension string

// The dimensions.
const (
	ByDay      Dimension = "day"
	BySite     Dimension = "site"
	ByPage     Dimension = "page"
	BySlot     Dimension = "slot"
	ByCampaign Dimension = "campaign"
	ByAd       Dimension = "ad"
	ByTopic    Dimension = "topic"
	ByContext  Dimension = "context"
	ByCountry  Dimension = "country"
	// ByHour is kept for the network's requests alone, for pacing. It is no report.
	ByHour Dimension = "hour"
)

// Dimensions lists those that a report can have.
var Dimensions = []Dimension{ByDay, BySite, ByPage, BySlot, ByCampaign, ByAd, ByTopic, ByContext, ByCountry}

// Scope is the kind of thing whose totals a sheet holds.
type Scope string

// The scopes. An account's totals are the sum of its sites' or its campaigns'.
const (
	Network  Scope = "network"
	Site     Scope = "site"
	Campaign Scope = "campaign"
)

// Kept lists the dimensions for which each scope has sheets. A ByDay sheet has one cell, with the zero Key.
// A page belongs to one site, so the network's pages are its sites' pages.
var Kept = map[Scope][]Dimension{
	Network:  {ByDay, BySite, BySlot, ByCampaign, ByAd, ByTopic, ByContext, ByCountry},
	Site:     {ByDay, ByPage, BySlot, ByCampaign, ByAd, ByTopic, ByContext, ByCountry},
	Campaign: {ByDay, BySite, ByPage, BySlot, ByAd, ByTopic, ByContext, ByCountry},
}

// Subject is one day of one site, one campaign or the network, whose Owner is zero.
type Subject struct {
	Scope Scope
	Owner market.ID
	Day   market.Day
}

// Address names a sheet.
type Address struct {
	Subject
	Dimension Dimension
}

// Amount is a number of one measure.
type Amount struct {
	Measure Measure
	N       int64
}

// Fact is something that happened, with all that reports break it down by.
type Fact struct {
	Day market.Day
	market.Placement
	// CampaignID and AdID are zero for a request that no ad filled.
	CampaignID, AdID market.ID
	Amounts          [3]Amount
}

// Key returns the cell of a dimension in which the fact is counted.
func (f *Fact) Key(dimension Dimension) Key {
	switch dimension {
	case BySite:
		return Key{ID: f.SiteID}
	case ByPage:
		return Key{ID: f.PageID}
	case ByCampaign:
		return Key{ID: f.CampaignID}
	case ByAd:
		return Key{ID: f.AdID}
	case BySlot:
		return Key{Name: f.Slot}
	case ByTopic:
		return Key{Name: f.Topic}
	case ByContext:
		return Key{Name: string(f.Context)}
	case ByCountry:
		return Key{Name: f.Country}
	}
	return Key{}
}

// Sheets is a set of sheets in memory.
type Sheets map[Address]Sheet

// Add adds a sheet to the one at an address.
func (s Sheets) Add(address Address, sheet Sheet) (err error) {
	s[address], err = Merge(s[address], sheet)
	return err
}

// Spread counts each fact in every sheet of its site, of its campaign and of the network.
func (s Sheets) Spread(facts []Fact) error {
	groups := map[Subject][]*Fact{}
	for i := range facts {
		f := &facts[i]
		for _, subject := range [...]Subject{{Network, 0, f.Day}, {Site, f.SiteID, f.Day}, {Campaign, f.CampaignID, f.Day}} {
			if subject.Owner != 0 || subject.Scope == Network {
				groups[subject] = append(groups[subject], f)
			}
		}
	}
	var adder adder
	for subject, group := range groups {
		for _, dimension := range Kept[subject.Scope] {
			if err := s.Add(Address{subject, dimension}, adder.sheet(group, dimension)); err != nil {
				return err
			}
		}
	}
	return nil
}

// adder makes one sheet after another, in the same memory.
type adder struct {
	places  map[Key]int
	keys    []Key
	counts  []Counts
	scratch Sheet
}

func (a *adder) sheet(facts []*Fact, dimension Dimension) Sheet {
	if a.places == nil || len(a.keys) > 256 { // clearing a map costs by the most that it has held
		a.places = map[Key]int{}
	}
	clear(a.places)
	a.keys, a.counts, a.scratch = a.keys[:0], a.counts[:0], a.scratch[:0]
	place := -1
	for _, f := range facts {
		if key := f.Key(dimension); place < 0 || key != a.keys[place] {
			var seen bool
			if place, seen = a.places[key]; !seen {
				place = len(a.keys)
				a.places[key], a.keys, a.counts = place, append(a.keys, key), append(a.counts, Counts{})
			}
		}
		for _, amount := range f.Amounts {
			a.counts[place][amount.Measure] += amount.N
		}
	}
	slices.SortFunc(a.keys, Key.Compare)
	for _, key := range a.keys {
		a.scratch = a.scratch.Append(key, &a.counts[a.places[key]])
	}
	return slices.Clone(a.scratch)
}
