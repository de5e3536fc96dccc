package store

import "context"

// Setting reads a named value into what value points at. One that was never set leaves it as it is.
func (r *Reader) Setting(ctx context.Context, name string, value any) error {
	text, err := orZero(one(ctx, r, single[string], `SELECT value FROM settings WHERE name = ?`, name))
	if err != nil {
		return err
	}
	return asJSON{value}.Scan(text)
}

// PutSetting stores a named value as JSON.
func (tx *Tx) PutSetting(ctx context.Context, name string, value any) error {
	return tx.exec(ctx, `INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, asJSON{value})
}

// DeleteSetting forgets a named value.
func (tx *Tx) DeleteSetting(ctx context.Context, name string) error {
	return tx.exec(ctx, `DELETE FROM settings WHERE name = ?`, name)
}
