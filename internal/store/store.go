// Package store holds all SQL. One text serves SQLite and PostgreSQL: it is
// written with ? placeholders, in the part of the language that they share.
//
// Reads are methods of Reader, which both Store and Tx embed. Writes are
// methods of Tx. Times are stored as Unix milliseconds, with 0 for none.
// Arithmetic on money is done in Go, since SQLite turns an overflow into a float.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the "sqlite" driver
)

// FileName is the SQLite database's name inside the data folder.
const FileName = "trafny.db"

// Store is an open, migrated database. It is safe for concurrent use.
type Store struct {
	Reader
	// On SQLite, writer is one connection and readers a pool. On PostgreSQL they are the same pool.
	writer, readers *sql.DB
	changed         signal
	kept            map[string]*sql.Stmt
}

// OpenSQLite opens the database in a data folder, making both if need be.
func OpenSQLite(ctx context.Context, dir string) (*Store, error) {
	path := filepath.Join(dir, FileName)
	dsn, err := sqliteAddress(path)
	if err != nil {
		return nil, err
	}
	// The database holds signing keys and password hashes, so only its owner may read it.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	dsn += "&_pragma=foreign_keys(1)"
	// An immediate transaction takes the write lock at its start, where waiting for another process is possible.
	writer, err := sql.Open("sqlite", dsn+"&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-32000)&_pragma=journal_size_limit(67108864)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readers, err := sql.Open("sqlite", dsn+"&_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	size := max(8, 2*runtime.GOMAXPROCS(0))
	readers.SetMaxOpenConns(size)
	readers.SetMaxIdleConns(size)
	return open(ctx, writer, readers, false)
}

// sqliteAddress returns a file's address for the driver, ready for more options.
func sqliteAddress(path string) (string, error) {
	path, err := filepath.Abs(path)
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_pragma=busy_timeout(30000)", err
}

func newStore(writer, readers *sql.DB, postgres bool) *Store {
	return &Store{Reader: Reader{db: readers, postgres: postgres, prepared: &sync.Map{}}, writer: writer, readers: readers}
}

func open(ctx context.Context, writer, readers *sql.DB, postgres bool) (*Store, error) {
	s := newStore(writer, readers, postgres)
	err := s.migrate(ctx, math.MaxInt64)
	if err == nil && !postgres {
		err = s.keep(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the database: %w", err), s.Close())
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

// WithNetworkTimeout returns a context that ends after limit if the database is across a network. A local
// file cannot go silent, and a query that can be cancelled costs its driver two goroutines.
func (s *Store) WithNetworkTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if !s.postgres {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, limit)
}

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.readers.PingContext(ctx) }

// Tx is a write transaction. It is not safe for concurrent use.
type Tx struct {
	Reader
	changes []Change
}

// Write runs fn in a transaction, which is on disk when Write returns nil and undone otherwise.
//
// SQLite runs one Write at a time, so fn must not wait for the network, the model or another Write.
// PostgreSQL runs them side by side: one that reads and then writes must first call Tx.Lock.
func (s *Store) Write(ctx context.Context, fn func(tx *Tx) error) error {
	sqlTx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	defer sqlTx.Rollback() //nolint:errcheck // it fails only after a commit, or with the error already being returned
	tx := &Tx{Reader: s.within(sqlTx)}
	tx.db = keepingTx{sqlTx, s.kept}
	if err := fn(tx); err != nil {
		return err
	}
	if err := tx.logChanges(ctx); err != nil {
		return err
	}
	if err := sqlTx.Commit(); err != nil {
		return fmt.Errorf("commit a transaction: %w", err)
	}
	if len(tx.changes) > 0 {
		s.changed.raise()
	}
	return nil
}

// Snapshot runs fn on one unchanging view of the database. It holds up no writer.
func (s *Store) Snapshot(ctx context.Context, fn func(r *Reader) error) error {
	options := &sql.TxOptions{ReadOnly: true}
	if s.postgres {
		options.Isolation = sql.LevelRepeatableRead
	}
	sqlTx, err := s.readers.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin a snapshot: %w", err)
	}
	defer sqlTx.Rollback() //nolint:errcheck // nothing was written
	if s.postgres {
		// A snapshot holds no lock that a node waits for, so it may take its time.
		if _, err := sqlTx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
			return err
		}
	}
	reader := s.within(sqlTx)
	return fn(&reader)
}

func (s *Store) within(tx *sql.Tx) Reader {
	return Reader{db: tx, postgres: s.postgres, prepared: &sync.Map{}}
}

// Lock names a set of rows that one transaction at a time may change.
type Lock int64

// The locks. A transaction that needs several takes them in this order.
const (
	// LockRecords guards accounts, sites, campaigns and ads.
	LockRecords Lock = 0x7472_6166_0001 + iota
	// LockLedger guards balances, spend and entries.
	LockLedger
	// LockReports guards the report totals.
	LockReports
)

// Lock waits for a lock, and holds it until the transaction ends. On SQLite the transaction already excludes all others.
func (tx *Tx) Lock(ctx context.Context, lock Lock) error {
	if !tx.postgres {
		return nil
	}
	return tx.exec(ctx, `SELECT pg_advisory_xact_lock(?)`, lock)
}
