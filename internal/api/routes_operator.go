package api

func (a *API) operatorRoutes() {}
