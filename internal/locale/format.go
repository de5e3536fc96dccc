package locale

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/number"

	"github.com/trafny/trafny/internal/market"
)

const noBreakSpace = "\u00a0"

// Number formats any integer or float, with at most two decimals.
func (l *Locale) Number(n any) string {
	return l.printer.Sprint(number.Decimal(n, number.MaxFractionDigits(2)))
}

// Percent formats a share, where 1 is the whole. Small ones, such as click rates, get a second decimal.
func (l *Locale) Percent(share float64) string {
	decimals := 1
	if share < 0.1 {
		decimals = 2
	}
	return l.printer.Sprint(number.Percent(share, number.MaxFractionDigits(decimals)))
}

// Money formats an amount to the nearest cent. One below a cent is given exactly, so that it never looks like nothing.
func (l *Locale) Money(amount market.Micros) string {
	switch {
	case amount >= market.Cent:
		amount = (amount + market.Cent/2) / market.Cent * market.Cent
	case amount <= -market.Cent:
		amount = (amount - market.Cent/2) / market.Cent * market.Cent
	}
	return l.Exact(amount)
}

// Exact formats an amount to the last micro, as bids and statements need.
func (l *Locale) Exact(amount market.Micros) string {
	if amount < 0 {
		return "−" + l.Exact(-amount)
	}
	_, fraction, _ := strings.Cut(amount.String(), ".")
	digits, symbol := l.Number(int64(amount/market.Unit))+l.decimalMark()+fraction, l.Symbol()
	if l.Language == "pl" {
		return digits + noBreakSpace + symbol
	}
	if last, _ := utf8.DecodeLastRuneInString(symbol); unicode.IsLetter(last) {
		symbol += noBreakSpace
	}
	return symbol + digits
}

// Typed formats an amount as a user would type it into a form.
func (l *Locale) Typed(amount market.Micros) string {
	return strings.Replace(amount.String(), ".", l.decimalMark(), 1)
}

func (l *Locale) decimalMark() string { return l.Number(0.5)[1:2] }

// Symbol returns the sign of the network's currency.
func (l *Locale) Symbol() string {
	unit, err := currency.ParseISO(l.currency)
	if err != nil {
		return l.currency
	}
	return l.printer.Sprint(currency.Symbol(unit))
}

func (l *Locale) monthFrom(names string, t time.Time) string {
	return strings.Fields(names)[t.Month()-1]
}

// ShortDay formats a day without its year: 5 Jan.
func (l *Locale) ShortDay(day market.Day) string {
	t := day.Start(time.UTC)
	return fmt.Sprint(t.Day(), noBreakSpace, l.monthFrom(l.T("date.short_months"), t))
}

// Day formats a day: 5 Jan 2027. The zero Day is a dash.
func (l *Locale) Day(day market.Day) string {
	if day == 0 {
		return "–"
	}
	return fmt.Sprint(l.ShortDay(day), noBreakSpace, day.Start(time.UTC).Year())
}

// Month formats the month in which a day falls: January 2027.
func (l *Locale) Month(day market.Day) string {
	t := day.Start(time.UTC)
	return fmt.Sprint(l.monthFrom(l.T("date.months"), t), " ", t.Year())
}

// Date formats the day on which a time falls in the network's zone. The zero time is a dash.
func (l *Locale) Date(t time.Time) string {
	if t.IsZero() {
		return "–"
	}
	return l.Day(market.DayOf(t, l.zone))
}

// Time formats a time in the network's zone: 5 Jan 2027, 14:30. The zero time is a dash.
func (l *Locale) Time(t time.Time) string {
	if t.IsZero() {
		return "–"
	}
	return l.Date(t) + ", " + t.In(l.zone).Format("15:04")
}

// Ago says how long before now a time was. Past a month, and for the future, it gives the date.
func (l *Locale) Ago(t, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(t); {
	case t.IsZero():
		return l.T("date.never")
	case age < -time.Minute:
		return l.Time(t)
	case age < time.Minute:
		return l.T("date.just_now")
	case age < time.Hour:
		return l.T("date.minutes_ago", "Count", int(age/time.Minute))
	case age < day:
		return l.T("date.hours_ago", "Count", int(age/time.Hour))
	case age < 31*day:
		return l.T("date.days_ago", "Count", int(age/day))
	}
	return l.Date(t)
}
