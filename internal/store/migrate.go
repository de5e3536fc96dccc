package store

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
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

// migrate brings the schema up to a version, or to the latest if that is lower.
func (s *Store) migrate(ctx context.Context, version int64) error {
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
		if _, err = provider.UpTo(ctx, version); err == nil || s.writer.PingContext(ctx) != nil {
			break
		}
	}
	if err != nil {
		return err
	}
	_, err = s.Schema(ctx)
	return err
}

// Schema is the version of a database's tables, and the latest one that this release knows.
type Schema struct{ Stored, Known int64 }

// ErrNoNetwork is the answer for a database that Trafny has never used.
var ErrNoNetwork = errors.New("it holds no Trafny network")

// Schema returns the database's version. One from a newer release is an error.
func (s *Store) Schema(ctx context.Context) (Schema, error) {
	migrations, err := s.migrations()
	if err != nil {
		return Schema{}, err
	}
	schema := Schema{Known: migrations[len(migrations)-1].Version}
	exists := `SELECT COUNT(*) FROM sqlite_schema WHERE name = ?`
	if s.postgres {
		exists = `SELECT COUNT(to_regclass(?))`
	}
	if found, err := one(ctx, &s.Reader, single[int], exists, goose.DefaultTablename); err != nil || found == 0 {
		return schema, cmp.Or(err, ErrNoNetwork)
	}
	schema.Stored, err = one(ctx, &s.Reader, single[int64], `SELECT MAX(version_id) FROM `+goose.DefaultTablename)
	if err == nil && schema.Stored > schema.Known {
		err = fmt.Errorf("it has schema version %d, from a newer release; this one knows up to %d: upgrade trafny, or restore a backup", schema.Stored, schema.Known)
	}
	return schema, err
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
