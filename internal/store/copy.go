package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// Progress is told how many rows of how many have been copied.
type Progress func(done, total int64)

// The reasons for which a database cannot be copied into.
var (
	ErrNotEmpty = errors.New("it already holds a network, which is never overwritten")
	ErrInUse    = errors.New("a server is running on it")
)

// CopyFrom fills an empty database from one of the other kind with the same schema version, all
// or nothing. It learns the tables from the schema, so a new migration needs no change here.
func (s *Store) CopyFrom(ctx context.Context, source *Store, progress Progress) error {
	described, fill := source, s.fillPostgres
	if !s.postgres {
		described, fill = s, s.fillSQLite
	}
	tables, err := described.describeTables(ctx)
	if err != nil {
		return err
	}
	return source.Snapshot(ctx, func(r *Reader) error {
		c := &copier{source: r, tables: tables, progress: progress}
		for _, table := range tables {
			rows, err := one(ctx, r, single[int64], `SELECT COUNT(*) FROM `+quoted(table.name))
			if err != nil {
				return err
			}
			c.total += rows
		}
		return fill(ctx, c)
	})
}

type tableShape struct {
	name             string
	columns, parents []string
}

func quoted(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }

func (t tableShape) selectAll() string {
	return `SELECT ` + quoted(t.columns...) + ` FROM ` + quoted(t.name)
}

// describeTables lists an SQLite database's tables, each after those that it refers to.
func (r *Reader) describeTables(ctx context.Context) ([]tableShape, error) {
	names, err := all(ctx, r, single[string], `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> ?`, goose.DefaultTablename)
	if err != nil {
		return nil, err
	}
	var waiting, ordered []tableShape
	for _, name := range names {
		columns, columnsErr := all(ctx, r, single[string], `SELECT name FROM pragma_table_info(?)`, name)
		parents, parentsErr := all(ctx, r, single[string], `SELECT "table" FROM pragma_foreign_key_list(?) WHERE "table" <> ?`, name, name)
		if err := errors.Join(columnsErr, parentsErr); err != nil {
			return nil, err
		}
		waiting = append(waiting, tableShape{name, columns, parents})
	}
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(t tableShape) bool {
			return !slices.ContainsFunc(waiting, func(other tableShape) bool { return slices.Contains(t.parents, other.name) })
		})
		if next < 0 {
			return nil, fmt.Errorf("the references of the table %s go round in a circle", waiting[0].name)
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}

// copier reads the source of one copy.
type copier struct {
	source      *Reader
	tables      []tableShape
	done, total int64
	progress    Progress
}

// read gives write a function that returns the table's rows one by one, and then nil.
func (c *copier) read(ctx context.Context, table tableShape, write func(next func() ([]any, error)) error) error {
	stmt, _, err := c.source.prepare(ctx, table.selectAll(), nil)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	values, pointers := make([]any, len(table.columns)), make([]any, len(table.columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	err = write(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(pointers...)
		for i, value := range values {
			if blob, ok := value.([]byte); ok && blob == nil {
				values[i] = []byte{} // an empty blob, which both drivers would write as NULL
			}
		}
		c.done++
		c.progress(c.done, c.total)
		return values, err
	})
	if err != nil {
		return fmt.Errorf("copy the table %s: %w", table.name, err)
	}
	return nil
}

func (s *Store) fillSQLite(ctx context.Context, c *copier) error {
	return s.Write(ctx, func(tx *Tx) error {
		for _, table := range c.tables {
			insert, err := tx.db.PrepareContext(ctx, `INSERT INTO `+quoted(table.name)+` (`+quoted(table.columns...)+`) VALUES (`+placeholders(len(table.columns))+`)`)
			if err != nil {
				return err
			}
			if err := c.read(ctx, table, func(next func() ([]any, error)) error { return insertRows(ctx, insert, next) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func insertRows(ctx context.Context, insert *sql.Stmt, next func() ([]any, error)) error {
	for {
		row, err := next()
		if row == nil || err != nil {
			return err
		}
		if _, err := insert.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
}

func (s *Store) fillPostgres(ctx context.Context, c *copier) error {
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		return pgx.BeginFunc(ctx, raw.(*stdlib.Conn).Conn(), func(tx pgx.Tx) error {
			if err := claimEmpty(ctx, tx, c.tables); err != nil {
				return err
			}
			for _, table := range c.tables {
				if err := c.read(ctx, table, func(next func() ([]any, error)) error { return streamRows(ctx, tx, table, next) }); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// claimEmpty keeps everybody else out of the tables until the transaction ends, even a node that starts meanwhile.
func claimEmpty(ctx context.Context, tx pgx.Tx, tables []tableShape) error {
	var alone, used bool
	if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(`+runningLock+`)`).Scan(&alone); err != nil {
		return err
	} else if !alone {
		return ErrInUse
	}
	for _, table := range tables {
		if _, err := tx.Exec(ctx, `LOCK TABLE `+quoted(table.name)); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `SELECT EXISTS (`+table.selectAll()+`)`).Scan(&used); err != nil {
			return err
		} else if used {
			return ErrNotEmpty
		}
	}
	return nil
}

func streamRows(ctx context.Context, tx pgx.Tx, table tableShape, next func() ([]any, error)) error {
	shape, err := tx.Prepare(ctx, "", table.selectAll())
	if err != nil {
		return err
	}
	_, err = tx.CopyFrom(ctx, pgx.Identifier{table.name}, table.columns, pgx.CopyFromFunc(func() ([]any, error) {
		row, err := next()
		for i, value := range row {
			if number, ok := value.(int64); ok && shape.Fields[i].DataTypeOID == pgtype.BoolOID {
				row[i] = number != 0
			}
		}
		return row, err
	}))
	if err == nil {
		// Without statistics, the first queries would be planned for an empty table.
		_, err = tx.Exec(ctx, `ANALYZE `+quoted(table.name))
	}
	return err
}
