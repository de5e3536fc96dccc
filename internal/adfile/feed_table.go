package adfile

import (
	"io"
	"strings"

	"github.com/trafny/trafny/internal/market"
)

// feedColumn returns the attribute that a header names: image_link, "image link" and g:image_link are one.
func feedColumn(header string) string { return headerKey(strings.TrimPrefix(header, "g:")) }

// countFeedColumns is above zero for a row that names all that a product cannot do without.
func countFeedColumns(row []string) int {
	found := map[string]bool{}
	for _, cell := range row {
		found[feedColumn(cell)] = true
	}
	if found["id"] && found["title"] && found["link"] {
		return 1
	}
	return 0
}

// readTableFeed reads Google Merchant's text format.
func readTableFeed(text io.Reader, emit func(*entry) bool) error {
	t, err := openTable(text, countFeedColumns)
	if err != nil {
		return err
	}
	if t.cells == nil {
		return ErrNotFeed
	}
	columns := make([]string, len(t.cells))
	for place, header := range t.cells {
		columns[place] = feedColumn(header)
	}
	for t.next() {
		// The format has no closing mark, so this is the only trace that a cut leaves.
		if !t.terminated && len(t.cells) < len(columns) {
			return ErrCutOff
		}
		e := entry{line: t.line}
		for place, column := range columns {
			e.setGoogle(column, t.cell(place))
		}
		if t.overflow(len(columns)) >= 0 {
			e.fault = market.Invalidf("", "the row has more cells than the header")
		}
		if !emit(&e) {
			return nil
		}
	}
	return t.err
}
