package tally_test

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/tally"
)

func init() {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}

type cells map[tally.Key]tally.Counts

func unpack(t *rapid.T, sheet tally.Sheet) cells {
	found := cells{}
	var keys []tally.Key
	err := sheet.Each(func(key tally.Key, counts *tally.Counts) { found[key], keys = *counts, append(keys, key) })
	if err != nil || len(keys) != len(found) || !slices.IsSortedFunc(keys, tally.Key.Compare) {
		t.Fatalf("a sheet has the keys %v (error %v)", keys, err)
	}
	return found
}

var anyFact = rapid.Custom(func(t *rapid.T) tally.Fact {
	id, name := rapid.SampledFrom([]market.ID{0, 1, 200, 1 << 62}), rapid.SampledFrom([]string{"", "a", "ab", "żółć"})
	return tally.Fact{
		Day:        rapid.SampledFrom([]market.Day{1, 2}).Draw(t, "day"),
		Placement:  market.Placement{SiteID: id.Draw(t, "site"), PageID: id.Draw(t, "page"), Slot: name.Draw(t, "slot"), Topic: name.Draw(t, "topic")},
		CampaignID: id.Draw(t, "campaign"), AdID: id.Draw(t, "ad"),
		Amounts: [3]tally.Amount{{Measure: tally.Measure(rapid.IntRange(0, len(tally.Counts{})-1).Draw(t, "measure")), N: rapid.Int64Range(0, 1<<50).Draw(t, "n")}},
	}
})

func TestSpreadEqualsPlainAdding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sheets, want := tally.Sheets{}, map[tally.Address]cells{}
		for _, facts := range rapid.SliceOfN(rapid.SliceOf(anyFact), 0, 4).Draw(t, "facts") {
			if err := sheets.Spread(facts); err != nil {
				t.Fatal(err)
			}
			for _, f := range facts {
				for scope, owner := range map[tally.Scope]market.ID{tally.Network: 0, tally.Site: f.SiteID, tally.Campaign: f.CampaignID} {
					for _, dimension := range tally.Kept[scope] {
						if owner == 0 && scope != tally.Network {
							break
						}
						address := tally.Address{Subject: tally.Subject{Scope: scope, Owner: owner, Day: f.Day}, Dimension: dimension}
						if want[address] == nil {
							want[address] = cells{}
						}
						counts := want[address][f.Key(dimension)]
						counts[f.Amounts[0].Measure] += f.Amounts[0].N
						want[address][f.Key(dimension)] = counts
					}
				}
			}
		}
		if !maps.EqualFunc(sheets, want, func(sheet tally.Sheet, want cells) bool { return maps.Equal(unpack(t, sheet), want) }) {
			t.Fatalf("got %v, want %v", sheets, want)
		}
	})
}

func TestSumAndTrimLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sum tally.Sum
		want := cells{}
		var total tally.Counts
		for _, id := range rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "ids") {
			key := tally.Key{ID: market.ID(id)}
			want[key] = tally.Counts{tally.Requests: want[key][tally.Requests] + 1}
			total[tally.Requests]++
			if err := sum.Add(tally.Sheet{}.Append(key, &tally.Counts{tally.Requests: 1})); err != nil {
				t.Fatal(err)
			}
		}
		sheet, err := sum.Sheet()
		if err != nil || !maps.Equal(unpack(t, sheet), want) {
			t.Fatalf("the sum is %v (error %v), want %v", unpack(t, sheet), err, want)
		}
		limit := rapid.IntRange(1, 5).Draw(t, "limit")
		trimmed, err := sheet.Trim(limit)
		if left, _ := trimmed.Total(); err != nil || left != total {
			t.Fatalf("trimming left %v of %v (error %v)", left, total, err)
		}
		kept := unpack(t, trimmed)
		delete(kept, tally.Key{})
		delete(want, tally.Key{})
		if len(kept) != min(limit, len(want)) {
			t.Fatalf("%d of %d cells were kept at a limit of %d", len(kept), len(want), limit)
		}
		for key, counts := range want {
			for _, other := range kept {
				if _, stayed := kept[key]; !stayed && counts[tally.Requests] > other[tally.Requests] {
					t.Fatalf("%v went, though a quieter cell stayed", key)
				}
			}
		}
	})
}

func TestASheetThatIsCutOffIsDamaged(t *testing.T) {
	sheet := tally.Sheet{}.Append(tally.Key{ID: 1 << 40, Name: "top"}, &tally.Counts{tally.Views: 1000})
	for size := 1; size < len(sheet); size++ {
		_, totalErr := sheet[:size].Total()
		_, mergeErr := tally.Merge(sheet, sheet[:size])
		if !errors.Is(totalErr, tally.ErrDamaged) || !errors.Is(mergeErr, tally.ErrDamaged) {
			t.Errorf("%d bytes gave the errors %v and %v", size, totalErr, mergeErr)
		}
	}
}

func TestEveryRejectionHasAMeasure(t *testing.T) {
	if last, _ := tally.Rejected(market.Rejections[len(market.Rejections)-1]); int(last) >= len(tally.Counts{}) {
		t.Fatalf("Counts has no room for measure %d", last)
	}
}
