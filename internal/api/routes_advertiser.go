package api

func (a *API) advertiserRoutes() {}
