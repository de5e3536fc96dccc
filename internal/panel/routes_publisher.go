package panel

func (p *Panel) publisherRoutes() {}
