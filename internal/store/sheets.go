package store

import (
	"context"
	"iter"
	"slices"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/tally"
)

// StoredSheet is a sheet of report totals, with its address.
type StoredSheet struct {
	tally.Address
	Cells tally.Sheet
}

const sheetColumns = `scope, owner, dimension, day, cells`

func sheetFields(s *StoredSheet) []any {
	return []any{(*string)(&s.Scope), (*int64)(&s.Owner), (*string)(&s.Dimension), &s.Day, (*[]byte)(&s.Cells)}
}

// MaxSlotNames is how many slot names a site, a campaign or the network keeps for a day: the busiest.
// Anyone can invent a name, so the others are counted together.
const MaxSlotNames = 100

// AddSheets adds to the report totals. The caller holds LockReports.
func (tx *Tx) AddSheets(ctx context.Context, sheets tally.Sheets) error {
	owners := map[tally.Address][]market.ID{}
	for address := range sheets {
		owner := address.Owner
		address.Owner = 0
		owners[address] = append(owners[address], owner)
	}
	for address, ids := range owners {
		slices.Sort(ids)
		for chunk := range slices.Chunk(ids, rowsAStatement) {
			if err := tx.addSheets(ctx, sheets, address, chunk); err != nil {
				return err
			}
		}
	}
	return nil
}

// addSheets adds the sheets whose addresses differ only in their owners.
func (tx *Tx) addSheets(ctx context.Context, sheets tally.Sheets, address tally.Address, owners []market.ID) error {
	stored, err := allIn(ctx, &tx.Reader, func(s *StoredSheet) []any { return []any{(*int64)(&s.Owner), (*[]byte)(&s.Cells)} },
		`SELECT owner, cells FROM sheets WHERE scope = ? AND dimension = ? AND day = ? AND owner`, owners, address.Scope, address.Dimension, address.Day)
	if err != nil {
		return err
	}
	before := make(map[market.ID]tally.Sheet, len(stored))
	for _, sheet := range stored {
		before[sheet.Owner] = sheet.Cells
	}
	sums := make([]StoredSheet, len(owners))
	for i, owner := range owners {
		address.Owner = owner
		cells, err := tally.Merge(before[owner], sheets[address])
		if err == nil && address.Dimension == tally.BySlot {
			cells, err = cells.Trim(MaxSlotNames)
		}
		if err != nil {
			return err
		}
		sums[i] = StoredSheet{address, cells}
	}
	return insertAll(ctx, tx, `INSERT INTO sheets (`+sheetColumns+`)`, `ON CONFLICT (scope, owner, dimension, day) DO UPDATE SET cells = excluded.cells`,
		sums, func(s *StoredSheet) []any {
			return []any{string(s.Scope), int64(s.Owner), string(s.Dimension), int64(s.Day), []byte(s.Cells)}
		})
}

// AgeSheets replaces one day's sheets of a dimension with their sums, which reports show as "other".
func (tx *Tx) AgeSheets(ctx context.Context, day market.Day, dimension tally.Dimension) error {
	return tx.exec(ctx, `UPDATE sheets SET cells = (
			SELECT whole.cells FROM sheets AS whole WHERE whole.scope = sheets.scope AND whole.owner = sheets.owner AND whole.dimension = ? AND whole.day = sheets.day)
		WHERE day = ? AND dimension = ?`, tally.ByDay, day, dimension)
}

// SheetDays lists in order the days that have any totals.
func (r *Reader) SheetDays(ctx context.Context) ([]market.Day, error) {
	return all(ctx, r, single[market.Day], `SELECT day FROM sheets WHERE scope = ? AND owner = 0 AND dimension = ? ORDER BY day`, tally.Network, tally.ByDay)
}

// SheetsOn yields all the sheets of a day.
func (r *Reader) SheetsOn(ctx context.Context, day market.Day) iter.Seq2[StoredSheet, error] {
	return each(ctx, r, sheetFields, `SELECT `+sheetColumns+` FROM sheets WHERE day = ?`, day)
}

// sheetsOf yields one owner's sheets of a dimension, in the order of their days.
func (r *Reader) sheetsOf(ctx context.Context, scope tally.Scope, owner market.ID, dimension tally.Dimension, from, to market.Day) iter.Seq2[StoredSheet, error] {
	return each(ctx, r, sheetFields, `SELECT `+sheetColumns+` FROM sheets WHERE scope = ? AND owner = ? AND dimension = ? AND day >= ? AND day <= ? ORDER BY day`,
		scope, owner, dimension, from, to)
}

// HourlyRequests returns the network's requests over some days, by the hour in its time zone.
func (r *Reader) HourlyRequests(ctx context.Context, from, to market.Day) (hours [24]int64, err error) {
	for sheet, err := range r.sheetsOf(ctx, tally.Network, 0, tally.ByHour, from, to) {
		if err == nil {
			err = sheet.Cells.Each(func(hour tally.Key, counts *tally.Counts) { hours[uint64(hour.ID)%24] += counts[tally.Requests] })
		}
		if err != nil {
			return hours, err
		}
	}
	return hours, nil
}
