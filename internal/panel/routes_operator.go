package panel

import "github.com/trafny/trafny/internal/manage/core"

func (p *Panel) operatorRoutes() {
	const operator = core.Operator
	p.page("/operator", operator, p.showOverview)
	p.action("/operator/alerts/{id}/dismiss", operator, p.dismissAlert, p.showOverview)

	p.page("/operator/review", operator, p.showAdQueue)
	p.action("/operator/review", operator, p.reviewAds, p.showAdQueue)
	p.page("/operator/review/feeds", operator, p.showFeedQueue)
	p.action("/operator/review/feeds", operator, p.reviewFeeds, p.showFeedQueue)
	p.page("/operator/review/sites", operator, p.showSiteQueue)
	p.action("/operator/review/sites", operator, p.reviewSites, p.showSiteQueue)

	p.page("/operator/sites", operator, p.showAllSites)
	p.page("/operator/sites/{id}", operator, p.showSiteStatus)
	p.action("/operator/sites/{id}", operator, p.saveSiteStatus, p.showSiteStatus)

	p.page("/operator/accounts", operator, p.showAccounts)
	p.page("/operator/accounts/new", operator, p.showNewAccount)
	p.action("/operator/accounts/new", operator, p.addAccount, p.showNewAccount)
	p.action("/operator/accounts/invitations", operator, p.inviteAccount, p.showNewAccount)
	p.action("/operator/accounts/invitations/{id}/withdraw", operator, p.withdrawInvitation, p.showNewAccount)
	p.page("/operator/accounts/{id}", operator, p.showAnyAccount)
	p.action("/operator/accounts/{id}", operator, p.saveAnyAccount, p.showAnyAccount)
	p.action("/operator/accounts/{id}/suspension", operator, p.suspendAccount, p.showAnyAccount)
	p.action("/operator/accounts/{id}/top-up", operator, p.topUpAccount, p.showAnyAccount)
	p.action("/operator/accounts/{id}/correct", operator, p.correctBalance, p.showAnyAccount)
	p.action("/operator/accounts/{id}/invite", operator, p.inviteIntoAccount, p.showAnyAccount)
	p.action("/operator/accounts/{id}/logins", operator, p.actOnLogin, p.showAnyAccount)

	p.page("/operator/money", operator, p.showTopUpQueue)
	p.action("/operator/money/top-ups/{reference}/confirm", operator, p.confirmTopUp, p.showTopUpQueue)
	p.action("/operator/money/top-ups/{id}/cancel", operator, p.dismissTopUp, p.showTopUpQueue)
	p.page("/operator/money/payouts", operator, p.showAllPayouts)
	p.page("/operator/money/payouts.csv", operator, p.exportDuePayouts)
	p.action("/operator/money/payouts", operator, p.createPayouts, p.showAllPayouts)
	p.action("/operator/money/payouts/close", operator, p.closePayouts, p.showAllPayouts)
	p.page("/operator/money/refunds", operator, p.showRefund)
	p.action("/operator/money/refunds", operator, p.refund, p.showRefund)
	p.page("/operator/money/books", operator, p.showBooks)
	p.page("/operator/money/statement.csv", operator, exportNetworkStatement)

	p.page("/operator/traffic", operator, p.showNetworkReport)
	p.page("/operator/traffic/report.csv", operator, p.exportNetworkReport)
	p.page("/operator/traffic/suspicious", operator, p.showSuspicious)
	p.page("/operator/traffic/unsold", operator, p.showUnsold)
	p.page("/operator/traffic/crawler", operator, p.showCrawlLoad)

	p.page("/operator/audit", operator, p.showAuditLog)
	p.page("/operator/settings", operator, p.showNetwork)
	p.action("/operator/settings", operator, p.saveNetwork, p.showNetwork)
}
