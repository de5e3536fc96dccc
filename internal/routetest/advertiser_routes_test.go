package routetest

func advertiserRows(*world) []row { return nil }
