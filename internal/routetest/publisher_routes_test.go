package routetest

func publisherRows(*world) []row { return nil }
