package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/robots"
)

// RobotsFile is what is known of the robots.txt of one scheme, host and port.
type RobotsFile struct {
	SiteID             market.ID
	Origin             string
	TriedAt, ExpiresAt time.Time
	// Failures counts the latest tries in a row that got no usable answer. Cause and Detail explain the last.
	Failures      int
	Cause, Detail string
	// Good is the last usable answer.
	Good robots.Fetched
}

const robotsColumns = "site_id, origin, tried_at, expires_at, failures, cause, cause_detail, good_at, good_status, good_body"

func robotsFields(f *RobotsFile) []any {
	return []any{&f.SiteID, &f.Origin, millis{&f.TriedAt}, millis{&f.ExpiresAt}, &f.Failures, &f.Cause, &f.Detail, millis{&f.Good.At}, &f.Good.Status, &f.Good.Body}
}

// RobotsFiles returns a site's files by origin. There are at most four: www or bare, http or https.
func (r *Reader) RobotsFiles(ctx context.Context, site market.ID) (map[string]RobotsFile, error) {
	rows, err := all(ctx, r, robotsFields, `SELECT `+robotsColumns+` FROM robots_files WHERE site_id = ?`, site)
	files := map[string]RobotsFile{}
	for _, file := range rows {
		files[file.Origin] = file
	}
	return files, err
}

// PutRobotsFile adds or replaces a file.
func (tx *Tx) PutRobotsFile(ctx context.Context, file *RobotsFile) error {
	if err := tx.exec(ctx, `DELETE FROM robots_files WHERE site_id = ? AND origin = ?`, file.SiteID, file.Origin); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO robots_files (`+robotsColumns+`) VALUES (`+placeholders(10)+`)`, robotsFields(file)...)
}
