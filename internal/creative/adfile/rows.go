package adfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trafny/trafny/internal/market"
)

const listSeparators = ",;|\r\n"

// rowReader is an ads file being read, with what its rows must agree on.
type rowReader struct {
	*table
	header  header
	options Options
	file    *File
	faults  RowErrors

	// filled and used say of each column whether any row has something in it, and whether that was ever read.
	filled, used []bool
	refLines     map[string]int
	campaigns    map[campaignKey]*Campaign
	editor       editorRows
}

// campaignKey holds names in lower case.
type campaignKey struct{ advertiser, name string }

func newRowReader(t *table, h header, options Options) *rowReader {
	return &rowReader{
		table: t, header: h, options: options, file: &File{}, filled: make([]bool, len(h.names)), used: make([]bool, len(h.names)),
		refLines: map[string]int{}, campaigns: map[campaignKey]*Campaign{},
		editor: editorRows{groups: map[groupKey]*adGroup{}, extras: map[*Campaign]*Limits{}},
	}
}

// peek returns a cell as one line, without counting its column as used.
func (s *rowReader) peek(column string) string {
	if place, ok := s.header.places[column]; ok {
		return oneLine(s.cell(place))
	}
	return ""
}

func (s *rowReader) raw(column string) string {
	place, ok := s.header.places[column]
	if !ok {
		return ""
	}
	s.used[place] = true
	return s.cell(place)
}

func (s *rowReader) text(column string) string { return oneLine(s.raw(column)) }

// at returns the current row's cell in a column.
func (s *rowReader) at(column string) Cell {
	if place, ok := s.header.places[column]; ok {
		column = s.header.names[place]
	}
	return Cell{s.line, column}
}

// refuse notes a fault, if err is one, in a column of the current row.
func (s *rowReader) refuse(column string, err error) {
	if err != nil {
		s.faults = append(s.faults, s.at(column).Fault(err))
	}
}

// note adds a note on a cell, unless an earlier row has had one of its kind.
func (s *rowReader) note(where Cell, note error) {
	if !slices.ContainsFunc(s.file.Notes, func(earlier RowError) bool { return earlier.Err.Format == userError(note).Format }) {
		s.file.Notes = append(s.file.Notes, where.Fault(note))
	}
}

// atRepeatedHeader is true where two files were pasted together.
func (s *rowReader) atRepeatedHeader() bool {
	return !slices.ContainsFunc(requiredColumns, func(column string) bool { return !strings.EqualFold(s.peek(column), s.at(column).Column) })
}

func (s *rowReader) atAd() bool {
	return !s.header.editor || slices.ContainsFunc(s.header.assets["headline"], func(a asset) bool { return !isBlank(s.cell(a.text)) })
}

func (s *rowReader) readRow() {
	if place := s.overflow(len(s.header.names)); place >= 0 {
		s.refuse(columnLetter(place), market.Invalidf("", "this cell has no header: put quotation marks around any text or amount that holds %q", string(cmp.Or(s.delimiter, ','))))
		return
	}
	s.checkUnsupported()
	if code := s.text("currency"); !isBlank(code) {
		s.refuse("currency", checkCurrency(code, s.options.Currency))
	}
	switch {
	case !s.atAd():
		s.readEditorRow()
	case !s.header.editor && s.peek("headline") == "" && s.peek("url") == "":
		s.refuse("", market.Invalidf("", "this row has no headline and no url: if it is a total or a note, remove it"))
	default:
		s.readAdRow()
	}
}

// ErrUnsupported is the fault of a column that would limit an ad in a way that the network cannot.
var ErrUnsupported = market.Invalidf("", "the network cannot keep to this limit, and the ads would run without it: remove the column, or have the import ignore it")

// checkUnsupported refuses the first filled cell of each column whose limit cannot be honoured.
func (s *rowReader) checkUnsupported() {
	for place, cell := range s.cells[:min(len(s.cells), len(s.filled))] {
		if s.filled[place] || isBlank(cell) || isNone(oneLine(cell)) {
			continue
		}
		if s.filled[place] = true; slices.Contains(s.header.unsupported, place) {
			s.faults = append(s.faults, Cell{s.line, s.header.names[place]}.Fault(ErrUnsupported))
		}
	}
}

func (s *rowReader) readAdRow() {
	row := Row{Line: s.line}
	s.readAd(&row)
	row.Ad.Price = s.readPrice()
	if line, taken := s.refLines[row.Ad.Ref]; taken {
		s.refuse("id", market.Invalidf("id", "the id %.60q is already used on line %d", row.Ad.Ref, line))
	} else if row.Ad.Ref != "" {
		s.refLines[row.Ad.Ref] = s.line
	}
	row.Campaign = s.campaign()
	s.faults = append(s.faults, row.Campaign.Merge(s.readLimits(false))...)
	if s.header.editor {
		s.editor.rowGroups = append(s.editor.rowGroups, s.adGroup(row.Campaign))
	}
	s.file.Rows = append(s.file.Rows, row)
}

// campaign returns the current row's campaign. Its name is spelt as in the first row that has it.
func (s *rowReader) campaign() *Campaign {
	advertiser, name := s.text("advertiser"), s.text("campaign")
	s.refuse("advertiser", market.CheckLine("advertiser", advertiser, maxAdvertiserName))
	s.refuse("campaign", market.CheckLine("campaign", name, maxCampaignName))
	key := campaignKey{strings.ToLower(advertiser), strings.ToLower(name)}
	c := s.campaigns[key]
	if c == nil {
		if c = (&Campaign{Advertiser: advertiser, Name: name, Line: s.line}); name != "" {
			s.campaigns[key] = c
		}
	}
	return c
}

func (s *rowReader) readAd(row *Row) {
	ad := &row.Ad
	ad.Headline, ad.Body, ad.URL = s.readAssets("headline", " | "), s.readAssets("body", " "), webAddress(withoutValueTrack(s.text("url")))
	row.name("headline")
	row.name("body")
	row.name("url")
	if ad.Ref = s.text("id"); ad.Ref != "" {
		row.name("id")
	}
	optional := func(column string) string {
		text := s.peek(column)
		// The Editor names pictures by files on its own computer.
		if !s.header.has(column) || s.header.editor && (text == "" || column == "image" && !strings.Contains(text, "://")) {
			return ""
		}
		row.name(column)
		if raw := s.raw(column); text != "[]" && !isBlank(text) {
			return raw
		}
		return ""
	}
	ad.PictureURL, ad.Language = webAddress(oneLine(optional("image"))), languageCode(oneLine(optional("language")))
	ad.Button = oneLine(optional("button"))
	ad.Keywords, ad.Topics = splitList(optional("keywords"), listSeparators), splitList(optional("topics"), listSeparators)
	if runs, given := s.readStatus("ad_status"); given {
		ad.Paused = !runs
		row.name("ad_status")
	}
	if paused := s.text("paused"); !isBlank(paused) {
		// Under this header, "no" lets the ad run, and anything else stops it.
		ad.Paused = ad.Paused || !slices.Contains([]string{"0", "no", "n", "false", "nie", "falsz"}, fold(paused))
		row.name("ad_status")
	}
	s.validate(ad)
}

func (s *rowReader) validate(ad *market.Ad) {
	// Validate names one fault at a time: mend each in a copy, to learn of the next.
	mended := *ad
	mend := map[string]func(){
		"id":       func() { mended.Ref = "" },
		"headline": func() { mended.Headline = "-" },
		"body":     func() { mended.Body = "" },
		"url":      func() { mended.URL = "https://example.com/" },
		"image":    func() { mended.PictureURL = "" },
		"button":   func() { mended.Button = "" },
		"language": func() { mended.Language = "" },
		"keywords": func() { mended.Keywords = nil },
	}
	for err := mended.Validate(); err != nil; err = mended.Validate() {
		column := userError(err).Field
		s.refuse(column, err)
		if mend[column] == nil {
			break
		}
		mend[column]()
	}
}

// readStatus returns whether a status lets ads run, and whether the cell holds a valid one.
func (s *rowReader) readStatus(column string) (runs, given bool) {
	text := s.text(column)
	if isBlank(text) {
		return false, false
	}
	runs, err := parseStatus(text)
	s.refuse(column, err)
	return runs, err == nil
}

// readAmount returns a cell's amount, and whether it holds a valid one.
func (s *rowReader) readAmount(column string) (market.Micros, bool) {
	text := s.text(column)
	if isBlank(text) || text == "[]" {
		return 0, false
	}
	amount, err := ParseAmount(text, s.options.Currency)
	s.refuse(column, err)
	return amount, err == nil
}

// readPrice returns the zero Price for a row that names none.
func (s *rowReader) readPrice() market.Price {
	cpc, hasCPC := s.readAmount("cpc")
	cpm, hasCPM := s.readAmount("cpm")
	price := market.Price{Per: market.CPC, Amount: cpc}
	switch {
	case !hasCPC && !hasCPM:
		return market.Price{}
	case cpc > 0 && cpm > 0:
		s.refuse("cpm", market.Invalidf("cpm", "an ad has one price: fill in cpc or cpm, not both"))
	case hasCPM && cpc == 0:
		price = market.Price{Per: market.CPM, Amount: cpm}
	}
	s.refuse(string(price.Per), price.Validate())
	return price
}
