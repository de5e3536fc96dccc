package adfile

import (
	"encoding/csv"
	"io"

	"github.com/trafny/trafny/internal/market"
	"strings"
)

// MaxFileSize bounds an ads file, in bytes.
const MaxFileSize = 64 << 20

// Row is one valid ad of an ads file.
type Row struct {
	// Line is where the row starts, from 1.
	Line int
	// Advertiser is the landing page's host if the file names none. Campaign is empty for an ad that is its own campaign.
	Advertiser, Campaign string
	// Ad has the row's id as its Ref, and market.DefaultPrice if the row names no price.
	Ad market.Ad
	// Budget and DailyBudget are the campaign's: the same in all its rows, and zero if none gives one.
	Budget, DailyBudget market.Micros
}

// Read reads an ads file. The encoding may be empty for UTF-8.
func Read(r io.Reader, encoding string) ([]Row, error) {
	text, err := decode(io.LimitReader(r, MaxFileSize), encoding)
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(text).ReadAll()
	if err != nil || len(records) == 0 {
		return nil, market.Invalidf("file", "this is not a CSV file with a header")
	}
	var rows []Row
	var faults RowErrors
	for i, record := range records[1:] {
		cells := map[string]string{}
		for j, header := range records[0] {
			column, _ := adColumn(header)
			cells[column] = oneLine(record[j])
		}
		list := func(column string) []string {
			return strings.FieldsFunc(cells[column], func(r rune) bool { return r == ',' || r == ';' })
		}
		row := Row{Line: i + 2, Advertiser: cells["advertiser"], Campaign: cells["campaign"], Ad: market.Ad{
			Ref: cells["id"], Headline: cells["headline"], Body: cells["body"], URL: cells["url"], Language: cells["language"],
			PictureURL: cells["image"], Keywords: list("keywords"), Topics: list("topics"), Price: market.DefaultPrice,
		}}
		for column, into := range map[string]*market.Micros{"cpc": &row.Ad.Price.Amount, "cpm": &row.Ad.Price.Amount, "budget": &row.Budget, "daily_budget": &row.DailyBudget} {
			if cells[column] != "" {
				if *into, err = market.ParseMicros(cells[column]); err != nil {
					faults = append(faults, RowError{row.Line, column, userError(err)})
				}
			}
		}
		if cells["cpm"] != "" {
			row.Ad.Price.Per = market.CPM
		}
		if err := row.Ad.Validate(); err != nil {
			faults = append(faults, RowError{row.Line, userError(err).Field, userError(err)})
		} else if u, _ := market.ParseWebURL("url", row.Ad.URL); row.Advertiser == "" {
			row.Advertiser = strings.TrimPrefix(u.Hostname(), "www.")
		}
		rows = append(rows, row)
	}
	if faults != nil {
		return nil, faults
	}
	return rows, nil
}
