package panel

import (
	"cmp"

	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/tally"
)

// networkReportRows is how many rows the page shows. Its CSV file has them all.
const networkReportRows = 100

func (v *visit) networkQuery() store.ReportQuery {
	period, by := v.Period(), cmp.Or(tally.Dimension(v.Query("by")), tally.BySite)
	return store.ReportQuery{From: period.From, To: period.To, By: by, Reverse: by == tally.ByDay}
}

func (p *Panel) showNetworkReport(v *visit) error {
	query := v.networkQuery()
	query.Limit = networkReportRows
	report, err := p.manage.NetworkReport(v.ctx, v.Actor, query)
	if err != nil {
		return err
	}
	return v.render("operator/traffic", data{"Report": report, "By": string(query.By), "CSV": v.SamePeriodAt("/operator/traffic.csv") + "&by=" + string(query.By)})
}

func (p *Panel) exportNetworkReport(v *visit) error {
	table, err := p.manage.NetworkReportSheet(v.ctx, v.Actor, v.networkQuery())
	if err != nil {
		return err
	}
	return v.download(table)
}

func (p *Panel) showSuspicious(v *visit) error {
	sites, err := p.manage.SuspiciousSites(v.ctx, v.Actor, v.Period().From, v.Period().To)
	if err != nil {
		return err
	}
	return v.render("operator/suspicious", sites)
}

func (p *Panel) showUnsold(v *visit) error {
	topics, err := p.manage.UnsoldTopics(v.ctx, v.Actor, v.Period().From, v.Period().To)
	if err != nil {
		return err
	}
	type row struct {
		Topic           string
		Requests, Empty int64
	}
	var rows []row
	for _, topic := range topics {
		rows = append(rows, row{topic.Key, topic.Requests, topic.Requests - topic.Filled})
	}
	return v.render("operator/unsold", rows)
}

func (p *Panel) showCrawlLoad(v *visit) error {
	load, err := p.manage.CrawlLoad(v.ctx, v.Actor)
	if err != nil {
		return err
	}
	type row struct {
		store.HostLoad
		Kilobytes, MeanMS int64
		BackingOff        bool
	}
	var rows []row
	var visits int
	for _, host := range load.Hosts {
		visits += host.RecentVisits
		rows = append(rows, row{host, host.RecentBytes / 1000, host.RecentMS / int64(max(host.RecentVisits, 1)), host.Failures > 0 && host.RestUntil.After(p.manage.Now())})
	}
	return v.render("operator/crawler", data{"Queued": load.Queued, "Visits": visits, "Hosts": rows})
}
