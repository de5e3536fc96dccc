package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// PutUpload stores a picture, and notes that an account uploaded it.
func (tx *Tx) PutUpload(ctx context.Context, account market.ID, picture *market.Picture) error {
	if err := tx.PutPicture(ctx, picture); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO uploads (account_id, picture_id, created_at) VALUES (?, ?, ?)
		ON CONFLICT (account_id, picture_id) DO UPDATE SET created_at = excluded.created_at`, account, picture.ID, at(picture.CreatedAt))
}

// Uploaded reports whether an account uploaded a picture that is still kept.
func (r *Reader) Uploaded(ctx context.Context, account, picture market.ID) (bool, error) {
	return one(ctx, r, single[bool], `SELECT EXISTS (SELECT 1 FROM uploads WHERE account_id = ? AND picture_id = ?)`, account, picture)
}

// DeleteFetchedPictures removes the pictures that were fetched before a time. One that is still in use is fetched again.
func (tx *Tx) DeleteFetchedPictures(ctx context.Context, before time.Time) error {
	return tx.exec(ctx, `DELETE FROM pictures WHERE id IN (
		SELECT id FROM pictures WHERE created_at < ? AND id NOT IN (SELECT picture_id FROM uploads) LIMIT 5000)`, at(before))
}

// DeleteUnusedUploads removes the pictures that were uploaded before a time and that no ad uses.
func (tx *Tx) DeleteUnusedUploads(ctx context.Context, before time.Time) error {
	ids, err := all(ctx, &tx.Reader, single[market.ID], `DELETE FROM uploads WHERE created_at < ?
		AND NOT EXISTS (SELECT 1 FROM ads WHERE ads.picture_id = uploads.picture_id AND ads.picture_id <> 0) RETURNING picture_id`, at(before))
	for _, id := range ids {
		if err := tx.exec(ctx, `DELETE FROM pictures WHERE id = ? AND NOT EXISTS (SELECT 1 FROM uploads WHERE picture_id = ?)`, id, id); err != nil {
			return err
		}
	}
	return err
}
