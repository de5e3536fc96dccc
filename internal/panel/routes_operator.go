package panel

func (p *Panel) operatorRoutes() {}
