package demo

import (
	"bytes"
	"context"

	"github.com/trafny/trafny/internal/app"
	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// seed adds the sites and the ads through the same use cases as an operator would, unless an earlier run has.
func (d *Demo) seed(ctx context.Context, _ app.Config, ads []byte) error {
	if d.state.SiteIDs != nil {
		for i, site := range d.Sites {
			site.ID = d.state.SiteIDs[i]
		}
		return nil
	}
	for _, site := range d.Sites {
		added, err := d.Manage.AddSite(ctx, manage.System, manage.NewSite{URL: site.URL, Verified: true})
		if err != nil {
			return err
		}
		site.ID, d.state.SiteIDs = added.ID, append(d.state.SiteIDs, added.ID)
	}
	if _, err := d.Manage.ImportAds(ctx, manage.System, bytes.NewReader(ads), manage.ImportOptions{Approve: true, Credit: 2000 * market.Unit}); err != nil {
		return err
	}
	return d.Store.Write(ctx, func(tx *store.Tx) error { return tx.PutSetting(ctx, stateSetting, d.state) })
}
