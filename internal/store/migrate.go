package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// Migrations are written for PostgreSQL. A released one is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// forSQLite names the types as STRICT tables need them, and wakes the clauses that only SQLite knows.
var forSQLite = strings.NewReplacer(
	"BIGINT", "INTEGER", "BOOLEAN", "INTEGER", "BYTEA", "BLOB", "DOUBLE PRECISION", "REAL", ` COLLATE "C"`, "",
	"/* STRICT */", "STRICT", "/* STRICT, WITHOUT ROWID */", "STRICT, WITHOUT ROWID",
)

func (s *Store) migrate(ctx context.Context) error {
	migrations, err := s.migrations()
	if err != nil {
		return err
	}
	dialect, options := goose.DialectSQLite3, []goose.ProviderOption{goose.WithGoMigrations(migrations...)}
	if s.postgres {
		// Nodes that start together wait for each other here: a try a second, for up to an hour.
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 3600))
		if err != nil {
			return err
		}
		dialect, options = goose.DialectPostgres, append(options, goose.WithSessionLocker(locker))
	}
	provider, err := goose.NewProvider(dialect, s.writer, nil, options...)
	if err != nil {
		return err
	}
	// Two processes that migrate at once can both find a step undone. The loser's
	// transaction fails whole, and on its next try it finds that step done.
	for range len(migrations) + 2 {
		if _, err = provider.Up(ctx); err == nil || s.writer.PingContext(ctx) != nil {
			break
		}
	}
	if err != nil {
		return err
	}
	stored, err := one(ctx, &s.Reader, single[int64], `SELECT MAX(version_id) FROM `+goose.DefaultTablename)
	if known := migrations[len(migrations)-1].Version; err == nil && stored > known {
		return fmt.Errorf("it has schema version %d, from a newer release; this one knows up to %d: upgrade trafny, or restore a backup", stored, known)
	}
	return err
}

func (s *Store) migrations() ([]*goose.Migration, error) {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	var migrations []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return nil, err
		}
		raw, err := migrationFiles.ReadFile("migrations/" + file.Name())
		if err != nil {
			return nil, err
		}
		text := string(raw)
		if !s.postgres {
			text = forSQLite.Replace(text)
		}
		migrations = append(migrations, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, text)
			return err
		}}, nil))
	}
	return migrations, nil
}
