package api

func (a *API) publisherRoutes() {
	a.reportRoutes()
}
