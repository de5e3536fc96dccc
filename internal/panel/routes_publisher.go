package panel

import "github.com/trafny/trafny/internal/manage"

func (p *Panel) publisherRoutes() {
	const publisher = manage.Publisher
	p.page("/earnings", publisher, p.showEarnings)
	p.page("/earnings/report.csv", publisher, exportEarnings)
	p.page("/earnings/payouts", publisher, p.showPayouts)
	p.page("/earnings/statement.csv", publisher, func(v *visit) error { return v.exportStatement(publisher) })
}
