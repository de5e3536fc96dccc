package market

import "time"

// Day is a calendar day in the network's time zone, counted from 1970-01-01.
// Zero is "no day". As text it is YYYY-MM-DD.
type Day int32

const secondsPerDay = 24 * 60 * 60

// DayOf returns the day on which t falls in zone.
func DayOf(t time.Time, zone *time.Location) Day {
	_, offset := t.In(zone).Zone()
	return Day((t.Unix() + int64(offset)) / secondsPerDay)
}

// ParseDay reads YYYY-MM-DD. The empty string is the zero Day.
func ParseDay(text string) (Day, error) {
	if text == "" {
		return 0, nil
	}
	t, err := time.Parse(time.DateOnly, text)
	if err != nil || t.Year() < 1971 {
		return 0, Invalidf("", "%.40q is not a date such as 2027-01-31", text)
	}
	return DayOf(t, time.UTC), nil
}

// Start returns the day's first instant in zone.
func (d Day) Start(zone *time.Location) time.Time {
	return time.Date(1970, time.January, 1+int(d), 0, 0, 0, 0, zone)
}

func (d Day) String() string {
	if d == 0 {
		return ""
	}
	return d.Start(time.UTC).Format(time.DateOnly)
}

// MarshalText implements encoding.TextMarshaler.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Day) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDay(string(text))
	return err
}
