package panel

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/trafny/trafny/internal/creative/adfile"
	"github.com/trafny/trafny/internal/market"
)

// The readers of input take a field of the form or of the query. One that cannot be read
// gives zero and sets v.bad, which a handler checks once, before it calls manage.

// uploadInMemory is how much of a form's files is held in memory, in bytes. The rest goes to temporary files.
const uploadInMemory = 4 << 20

// uploadSlack is how far past its limit a form with files is still read, in bytes, so that the fields after an oversize file are kept.
const uploadSlack = 50 << 20

func (v *visit) readForm(limit int64) error {
	read := limit
	if limit > maxForm && strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/") {
		read, limit = limit+uploadSlack, limit-maxForm
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, read)
	err := v.r.ParseForm()
	if err == nil {
		err = v.r.ParseMultipartForm(uploadInMemory)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return market.Invalidf("", "this is too large: the limit is %d MB", limit>>20)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return market.Invalidf("", "the form did not arrive whole: send it again")
	}
	return nil
}

// checkFiles refuses a file of more than limit bytes, on its own field.
func (v *visit) checkFiles(limit int64) error {
	if v.r.MultipartForm == nil {
		return nil
	}
	for field, files := range v.r.MultipartForm.File {
		if files[0].Size > limit {
			return market.Invalidf(field, "this is too large: the limit is %d MB", limit>>20)
		}
	}
	return nil
}

// note keeps the first error, as one about the named field.
func (v *visit) note(field string, err error) {
	if known, ok := errors.AsType[*market.Error](err); ok && v.bad == nil {
		about := *known
		about.Field = field
		v.bad = &about
	}
}

func (v *visit) text(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }

func (v *visit) checked(name string) bool { return v.text(name) != "" }

// values reads a group of checkboxes, or a list with several choices.
func (v *visit) values(name string) []string {
	v.r.FormValue(name) // parses the query, if no form was read
	return v.r.Form[name]
}

// lines reads a text area with one entry on each line.
func (v *visit) lines(name string) []string {
	var lines []string
	for line := range strings.Lines(v.text(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// amount reads money as people type it. Empty is zero.
func (v *visit) amount(name string) market.Micros {
	if v.text(name) == "" {
		return 0
	}
	amount, err := adfile.ParseAmount(v.text(name), v.panel.manage.Core.Currency())
	v.note(name, err)
	return amount
}

// budget reads a limit on spending, which empty leaves open. Zero is stored for that, so a typed 0 would mean its opposite.
func (v *visit) budget(name string) market.Micros {
	amount := v.amount(name)
	if amount == 0 && v.text(name) != "" {
		v.note(name, market.Invalidf(name, "a budget must be above 0: leave it empty for no limit, or pause the campaign to spend nothing"))
	}
	return amount
}

// integer reads a whole number. Empty is refused.
func (v *visit) integer(name string) int {
	n, err := strconv.Atoi(v.text(name))
	if err != nil {
		v.note(name, market.Invalidf(name, "%.40q is not a whole number", v.text(name)))
	}
	return n
}

// day reads a date. Empty is zero.
func (v *visit) day(name string) market.Day {
	day, err := market.ParseDay(v.text(name))
	v.note(name, err)
	return day
}

// ids reads every value of a field as an id, leaving out empty ones.
func (v *visit) ids(name string) []market.ID {
	var ids []market.ID
	for _, text := range v.values(name) {
		if text != "" {
			id, err := market.ParseID(text)
			v.note(name, err)
			ids = append(ids, id)
		}
	}
	return ids
}

// id reads a field as an id. Empty is zero.
func (v *visit) id(name string) market.ID {
	if ids := v.ids(name); len(ids) > 0 {
		return ids[0]
	}
	return 0
}

// pathID reads a wildcard of the path. One that is no id gives an id that no record has, and so "not found".
func (v *visit) pathID(name string) market.ID {
	id, err := market.ParseID(v.r.PathValue(name))
	if err != nil || id == 0 {
		return -1
	}
	return id
}

// idempotencyKey returns the key that every form is given, for the use cases that move money.
func (v *visit) idempotencyKey() string { return v.text(keyField) }
