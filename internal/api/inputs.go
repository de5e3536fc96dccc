package api

import (
	"cmp"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// These pieces are embedded in operations' inputs. huma sees only those with exported names.

// Nothing is the input of an operation that takes none.
type Nothing struct{}

// ByID names a record in the path.
type ByID struct {
	ID idParam `path:"id"`
}

// id returns the record's id. Zero, which some use cases read as "my own", becomes one that no record has.
func (b ByID) id() market.ID { return cmp.Or(b.ID.ID, -1) }

// Once is in the input of every operation that moves money.
type Once struct {
	Key string `header:"Idempotency-Key" required:"true" maxLength:"200" doc:"Any text of your own, such as a UUID. For 30 days, the same request with the same key gets the first answer and does nothing more."`
}

// Paged asks for one page of a list.
type Paged struct {
	After idParam `query:"after" doc:"The \"next\" of the page before."`
	Limit int     `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

// paging asks for one row more than the limit, which pageOf takes off again.
func (p Paged) paging() store.Paging { return store.Paging{After: p.After.ID, Limit: p.Limit + 1} }

// Period is the days that a report covers.
type Period struct {
	From dayParam `query:"from" doc:"The first day. The default makes the period 30 days long."`
	To   dayParam `query:"to" doc:"The last day. The default is today."`
}

func (p Period) days(today market.Day) (from, to market.Day) {
	to = cmp.Or(p.To.Day, today)
	return cmp.Or(p.From.Day, to-29), to
}

// huma reads a parameter of an integer type as a decimal number, whatever its methods. Inside a struct, it uses UnmarshalText.
type (
	idParam  struct{ market.ID }
	dayParam struct{ market.Day }
)

// List is a list, or one page of it.
type List[T any] struct {
	Items []T       `json:"items" nullable:"false"`
	Next  market.ID `json:"next,omitempty" doc:"Present if there are more: send it as \"after\"."`
}

// whole wraps the result of a use case whose list is short enough to need no pages.
func whole[T any](rows []T, err error) (List[T], error) {
	return List[T]{Items: append([]T{}, rows...)}, err
}

// pageOf wraps the rows that Paged.paging asked for.
func pageOf[T any](p Paged, rows []T, id func(T) market.ID) List[T] {
	if len(rows) <= p.Limit {
		return List[T]{Items: append([]T{}, rows...)}
	}
	return List[T]{Items: rows[:p.Limit], Next: id(rows[p.Limit-1])}
}
