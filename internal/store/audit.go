package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// AuditEntry records one change that somebody made.
type AuditEntry struct {
	ID market.ID `json:"id"`
	At time.Time `json:"at"`
	// AccountID is the account that acted, or zero for the command line.
	AccountID market.ID `json:"account_id"`
	// Actor is the login's e-mail address, or the key's name.
	Actor string `json:"actor"`
	// Action is a noun and a verb, such as "site.add".
	Action    string    `json:"action"`
	SubjectID market.ID `json:"subject_id"`
	Detail    string    `json:"detail"`
}

var auditLog = newTable("audit_log", "id, at, account_id, actor, action, subject_id, detail",
	func(e *AuditEntry) []any {
		return []any{&e.ID, millis{&e.At}, &e.AccountID, &e.Actor, &e.Action, &e.SubjectID, &e.Detail}
	})

// AuditLog lists entries, newest first: those that one account made, or all if account is zero.
func (r *Reader) AuditLog(ctx context.Context, account market.ID, paging Paging) ([]AuditEntry, error) {
	var f filter
	f.add(account != 0, "account_id = ?", account)
	return auditLog.listNewest(ctx, r, f, paging)
}

// AddAuditEntry appends to the audit log.
func (tx *Tx) AddAuditEntry(ctx context.Context, entry *AuditEntry) error {
	return auditLog.put(ctx, tx, entry)
}
