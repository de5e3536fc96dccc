package api

import (
	"context"

	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

func (a *API) operatorRoutes() {
	a.operatorNetworkRoutes(a.section("Operator: the network", manage.Operator))
	a.operatorReviewRoutes(a.section("Operator: review", manage.Operator))
	a.operatorAccountRoutes(a.section("Operator: accounts", manage.Operator))
	a.operatorTrafficRoutes(a.section("Operator: traffic", manage.Operator))
	money := a.section("Operator: money", manage.Operator)
	a.operatorTopUpRoutes(money)
	a.operatorPayoutRoutes(money)
	a.operatorBookRoutes(money)
}

func (a *API) operatorNetworkRoutes(s section) {
	add(s, "GET /operator/settings", "Read the network's settings", func(ctx context.Context, actor manage.Actor, _ *Nothing) (manage.Network, error) {
		return a.manage.Network(ctx, actor)
	})
	add(s, "PUT /operator/settings", "Replace the network's settings", func(ctx context.Context, actor manage.Actor, in *struct{ Body manage.Network }) (manage.Network, error) {
		return a.manage.SetNetwork(ctx, actor, in.Body)
	})
	add(s, "GET /operator/backlog", "Count what waits for the operator", func(ctx context.Context, actor manage.Actor, _ *Nothing) (store.Backlog, error) {
		return a.manage.Backlog(ctx, actor)
	})
	add(s, "GET /operator/audit", "Read the audit log, newest first", func(ctx context.Context, actor manage.Actor, in *struct {
		Paged
		Account idParam `query:"account_id" doc:"Only what this account did."`
	}) (List[store.AuditEntry], error) {
		entries, err := a.manage.AuditLog(ctx, actor, in.Account.ID, in.paging())
		return pageOf(in.Paged, entries, func(entry store.AuditEntry) market.ID { return entry.ID }), err
	})
}
