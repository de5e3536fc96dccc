package adfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/trafny/trafny/internal/market"
)

// The limits of an ads file.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 64 << 20
	// MaxRows counts ads.
	MaxRows = 200_000

	maxColumns = 200
	// maxFaults is how many faults are listed before reading stops.
	maxFaults = 1000
	// The lengths of names, in characters, as market.Account and market.Campaign allow them.
	maxAdvertiserName, maxCampaignName = 100, 150
)

const listSeparators = ",;|\r\n"

// Row is one valid ad of an ads file.
type Row struct {
	// Line is where the row starts, from 1.
	Line int
	// Advertiser is the landing page's host if the file names none. Campaign is empty for an ad that is its own campaign.
	// Names that differ only in case are all spelt as the first one is.
	Advertiser, Campaign string
	// Ad has the row's id as its Ref, and market.DefaultPrice if the row names no price. Its Topics are as typed.
	Ad market.Ad
	// Budget and DailyBudget are the campaign's: the same in all its rows, and zero if none gives one.
	Budget, DailyBudget market.Micros
}

// Read reads an ads file: every row, or none. The encoding may be empty for UTF-8.
// Faults in rows or in the header come as RowErrors, and a legacy code page as a *NotUTF8Error.
func Read(r io.Reader, encoding string) ([]Row, error) {
	t, err := openAdsFile(r, encoding)
	if err != nil {
		return nil, err
	}
	h, faults := readHeader(t)
	if faults != nil {
		return nil, faults
	}
	s := sheet{table: t, header: h, refLines: map[string]int{}, advertisers: map[string]string{}, campaigns: map[campaignKey]*campaign{}}
	for t.next() {
		if len(s.rows) == MaxRows {
			return nil, market.Invalidf("file", "the file has more than %d ads: split it", MaxRows)
		}
		if len(s.faults) >= maxFaults {
			s.refuse("", market.Invalidf("file", "reading stopped here, after %d faults", len(s.faults)))
			break
		}
		if !s.atRepeatedHeader() {
			s.readRow()
		}
	}
	switch {
	case t.err != nil:
		return nil, t.err
	case s.faults != nil:
		return nil, s.faults
	case s.rows == nil:
		return nil, market.Invalidf("file", "the file has a header but no ads")
	}
	for i := range s.rows {
		if c := s.campaigns[keyOf(&s.rows[i])]; c != nil {
			s.rows[i].Budget, s.rows[i].DailyBudget = c.budget.amount, c.dailyBudget.amount
		}
	}
	return s.rows, nil
}

// openAdsFile returns the file's table, at its header.
func openAdsFile(r io.Reader, encoding string) (*table, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the ads file: %w", err)
	case len(data) > MaxFileSize:
		return nil, market.Invalidf("file", "the file is larger than %d MB: split it", MaxFileSize>>20)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, market.Invalidf("file", "the file is empty")
	case isWorkbook(data):
		return nil, market.Invalidf("file", "this is a workbook (.xlsx, .xls, .ods) or a ZIP archive: save the sheet as CSV UTF-8")
	}
	text, err := decode(bytes.NewReader(data), encoding)
	if err != nil {
		return nil, err
	}
	t, err := openTable(text, countAdColumns)
	if err == nil && t.cells == nil {
		err = market.Invalidf("file", "no header was found: an ads file is CSV with the columns headline, body and url")
	}
	return t, err
}

// sheet is an ads file being read, with what its rows must agree on.
type sheet struct {
	*table
	header header
	rows   []Row
	faults RowErrors

	refLines map[string]int
	// advertisers holds the first spelling of each name, by its lower case.
	advertisers  map[string]string
	campaigns    map[campaignKey]*campaign
	currency     string
	currencyLine int
}

type campaignKey struct{ advertiser, name string }

func keyOf(row *Row) campaignKey { return campaignKey{row.Advertiser, strings.ToLower(row.Campaign)} }

type campaign struct {
	name                string
	budget, dailyBudget statedAmount
}

type statedAmount struct {
	amount market.Micros
	line   int
}

func (s *sheet) raw(column string) string {
	if place, ok := s.header.places[column]; ok {
		return s.cell(place)
	}
	return ""
}

func (s *sheet) text(column string) string { return oneLine(s.raw(column)) }

// refuse notes a fault, if err is one, in a column of the current row.
func (s *sheet) refuse(column string, err error) {
	if err == nil {
		return
	}
	if place, ok := s.header.places[column]; ok {
		column = s.header.names[place]
	}
	s.faults = append(s.faults, RowError{Line: s.line, Column: column, Err: userError(err)})
}

// atRepeatedHeader is true where two files were pasted together.
func (s *sheet) atRepeatedHeader() bool {
	for column, place := range s.header.places {
		if !strings.EqualFold(s.text(column), s.header.names[place]) {
			return false
		}
	}
	return true
}

func (s *sheet) readRow() {
	if place := s.overflow(len(s.header.names)); place >= 0 {
		s.refuse(columnLetter(place), market.Invalidf("", "this cell has no header: put quotation marks around any text or amount that holds %q", string(s.delimiter)))
		return
	}
	row := Row{Line: s.line, Ad: s.readAd(), Campaign: s.text("campaign"), Advertiser: s.text("advertiser")}
	row.Ad.Price = s.readPrice()
	row.Budget, row.DailyBudget = s.readBudget("budget"), s.readBudget("daily_budget")
	if u, err := market.ParseWebURL("url", row.Ad.URL); err == nil && row.Advertiser == "" {
		row.Advertiser = strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
	}
	s.refuse("advertiser", market.CheckLine("advertiser", row.Advertiser, maxAdvertiserName))
	s.refuse("campaign", market.CheckLine("campaign", row.Campaign, maxCampaignName))
	if line, taken := s.refLines[row.Ad.Ref]; taken {
		s.refuse("id", market.Invalidf("id", "the id %.60q is already used on line %d", row.Ad.Ref, line))
	} else if row.Ad.Ref != "" {
		s.refLines[row.Ad.Ref] = s.line
	}
	s.joinCampaign(&row)
	s.rows = append(s.rows, row)
}

func (s *sheet) readAd() market.Ad {
	ad := market.Ad{
		Ref:        s.text("id"),
		Headline:   s.text("headline"),
		Body:       s.text("body"),
		URL:        webAddress(s.text("url")),
		PictureURL: webAddress(s.text("image")),
		Language:   languageCode(s.text("language")),
		Keywords:   splitList(s.raw("keywords"), listSeparators),
		Topics:     splitList(s.raw("topics"), listSeparators),
	}
	// Validate names one fault at a time: mend each in a copy, to learn of the next.
	mended := ad
	mend := map[string]func(){
		"id":       func() { mended.Ref = "" },
		"headline": func() { mended.Headline = "-" },
		"body":     func() { mended.Body = "" },
		"url":      func() { mended.URL = "https://example.com/" },
		"image":    func() { mended.PictureURL = "" },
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
	return ad
}

// readAmount returns a cell's amount, and whether it holds a valid one.
func (s *sheet) readAmount(column string) (market.Micros, bool) {
	text := s.text(column)
	// A dash is how an accountant's format shows nothing.
	if slices.Contains([]string{"", "-", "–", "—"}, text) {
		return 0, false
	}
	amount, code, err := parseAmount(text)
	switch {
	case err != nil:
		s.refuse(column, err)
	case s.currency == "":
		s.currency, s.currencyLine = code, s.line
	case code != "" && code != s.currency:
		s.refuse(column, market.Invalidf(column, "this is in %s, but line %d is in %s: give every amount in the network's currency", code, s.currencyLine, s.currency))
	}
	return amount, err == nil
}

func (s *sheet) readPrice() market.Price {
	cpc, hasCPC := s.readAmount("cpc")
	cpm, hasCPM := s.readAmount("cpm")
	price := market.DefaultPrice
	switch {
	case cpc > 0 && cpm > 0:
		s.refuse("cpm", market.Invalidf("cpm", "an ad has one price: fill in cpc or cpm, not both"))
	case hasCPM && cpc == 0:
		price = market.Price{Per: market.CPM, Amount: cpm}
	case hasCPC:
		price = market.Price{Per: market.CPC, Amount: cpc}
	}
	s.refuse(string(price.Per), price.Validate())
	return price
}

func (s *sheet) readBudget(column string) market.Micros {
	amount, given := s.readAmount(column)
	if given && amount == 0 {
		s.refuse(column, market.Invalidf(column, "a budget of 0 could mean no spending or no limit: give an amount, or leave it empty for no limit"))
	}
	return amount
}

// joinCampaign spells the row's names as earlier rows did, and checks its budgets against theirs.
func (s *sheet) joinCampaign(row *Row) {
	lower := strings.ToLower(row.Advertiser)
	row.Advertiser = cmp.Or(s.advertisers[lower], row.Advertiser)
	s.advertisers[lower] = row.Advertiser
	if row.Campaign == "" {
		return
	}
	c := s.campaigns[keyOf(row)]
	if c == nil {
		c = &campaign{name: row.Campaign}
		s.campaigns[keyOf(row)] = c
	}
	row.Campaign = c.name
	s.agree("budget", &c.budget, row.Budget)
	s.agree("daily_budget", &c.dailyBudget, row.DailyBudget)
}

func (s *sheet) agree(column string, stated *statedAmount, amount market.Micros) {
	switch {
	case stated.amount == 0:
		*stated = statedAmount{amount, s.line}
	case amount != 0 && amount != stated.amount:
		s.refuse(column, market.Invalidf(column, "this is %s, but line %d gives the same campaign %s: a campaign has one budget", amount.String(), stated.line, stated.amount.String()))
	}
}
