package routetest

func operatorRows(*world) []row { return nil }
