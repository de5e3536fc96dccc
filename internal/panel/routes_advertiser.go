package panel

func (p *Panel) advertiserRoutes() {}
