package api

func (a *API) publisherRoutes() {}
