package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// InspectFile opens an SQLite file as it is. It is for reading only, and neither makes
// nor migrates anything: a backup taken before an upgrade must still suit the old release.
func InspectFile(ctx context.Context, path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	pool, err := sqliteFile(path, "")
	if err != nil {
		return nil, err
	}
	return inspect(ctx, newStore(pool, pool, false))
}

// InspectPostgres is InspectFile for a postgres:// URL.
func InspectPostgres(ctx context.Context, address string) (*Store, error) {
	pool, err := postgresPool(address)
	if err != nil {
		return nil, err
	}
	return inspect(ctx, newStore(pool, pool, true))
}

func inspect(ctx context.Context, s *Store) (*Store, error) {
	if _, err := s.Schema(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// sqliteFile opens a file that exists, and leaves its journal mode alone.
func sqliteFile(path, options string) (*sql.DB, error) {
	dsn, err := sqliteAddress(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", dsn+"&mode=rw"+options)
}

// CheckFile reads all of an SQLite database, and reports the first damage that it finds.
func (s *Store) CheckFile(ctx context.Context) error {
	verdict, err := one(ctx, &s.Reader, single[string], `PRAGMA integrity_check(1)`)
	if err != nil {
		return err
	} else if verdict != "ok" {
		return fmt.Errorf("it is damaged: %s", verdict)
	}
	table, err := orZero(one(ctx, &s.Reader, single[string], `SELECT "table" FROM pragma_foreign_key_check`))
	if table != "" {
		return fmt.Errorf("it is damaged: a row of %s refers to one that is missing", table)
	}
	return err
}

// WriteFile writes the database, as of one moment, to a new SQLite file with the
// same schema version. It holds up no writer, and leaves syncing to the caller.
func (s *Store) WriteFile(ctx context.Context, path string, progress Progress) error {
	// Made here, so that only its owner may read it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	if !s.postgres {
		_, err := s.writer.ExecContext(ctx, `VACUUM INTO ?`, path)
		return err
	}
	schema, err := s.Schema(ctx)
	if err != nil {
		return err
	}
	pool, err := sqliteFile(path, "&_pragma=journal_mode(MEMORY)&_pragma=synchronous(OFF)")
	if err != nil {
		return err
	}
	target := newStore(pool, pool, false)
	if err = target.migrate(ctx, schema.Stored); err == nil {
		err = target.CopyFrom(ctx, s, progress)
	}
	return errors.Join(err, target.Close())
}
