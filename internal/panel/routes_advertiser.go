package panel

import "github.com/trafny/trafny/internal/manage"

func (p *Panel) advertiserRoutes() {
	// Publishers have ads too, so these admit any login and leave the rest to manage.
	const either = manage.OwnAccount
	p.page("/ads/{id}/picture", either, p.serveAdPicture)
	p.page("/pictures/{id}", either, p.serveUpload)
}
