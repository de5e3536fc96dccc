package store

import (
	"context"
	"database/sql"
)

// keptQueries are those of every billing transaction. Other statements are prepared anew in
// each transaction, which for these would cost as much as running them.
var keptQueries = []string{selectMarks, insertJournal, insertClaims, insertFewClaims}

// keep prepares keptQueries on the writer. It cannot wait for their first use,
// since by then the transaction holds SQLite's one writing connection.
func (s *Store) keep(ctx context.Context) error {
	s.kept = map[string]*sql.Stmt{}
	for _, query := range keptQueries {
		if s.postgres {
			query = numberPlaceholders(query)
		}
		stmt, err := s.writer.PrepareContext(ctx, query)
		if err != nil {
			return err
		}
		s.kept[query] = stmt
	}
	return nil
}

// keepingTx is a write transaction that uses the kept statements.
type keepingTx struct {
	*sql.Tx
	kept map[string]*sql.Stmt
}

func (tx keepingTx) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	if stmt, ok := tx.kept[query]; ok {
		return tx.StmtContext(ctx, stmt), nil
	}
	return tx.Tx.PrepareContext(ctx, query)
}
