package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// millis stores a time as Unix milliseconds, and the zero time as 0.
type millis struct{ time *time.Time }

// at is millis for an argument.
func at(t time.Time) millis { return millis{&t} }

func (m millis) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return int64(0), nil
	}
	return m.time.UnixMilli(), nil
}

func (m millis) Scan(src any) error {
	n, ok := src.(int64)
	if !ok && src != nil {
		return fmt.Errorf("a time column holds a %T", src)
	}
	*m.time = time.Time{}
	if n != 0 {
		*m.time = time.UnixMilli(n).UTC()
	}
	return nil
}

// asJSON stores what a pointer points at in a TEXT column. It is for nested values that no query looks into.
type asJSON struct{ pointer any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.pointer)
	return string(text), err
}

func (j asJSON) Scan(src any) error {
	text, ok := src.(string)
	if !ok && src != nil {
		return fmt.Errorf("a JSON column holds a %T", src)
	}
	if text == "" || text == "null" || text == "{}" {
		return nil
	}
	return json.Unmarshal([]byte(text), j.pointer)
}
