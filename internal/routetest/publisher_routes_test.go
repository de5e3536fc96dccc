package routetest

func publisherRows(*world) []row {
	rows := []row{
		route("GET /earnings", anyAccount),
		route("GET /earnings/report.csv", anyAccount),
		route("GET /earnings/payouts", anyAccount),
		route("GET /earnings/statement.csv", anyAccount),
	}
	for side, who := range map[string]audience{"publisher": anyAccount, "advertiser": anyAccount, "network": operatorOnly} {
		for _, path := range []string{"reports/" + side, "reports/" + side + ".csv", "statements/" + side, "statements/" + side + ".csv"} {
			rows = append(rows, route("GET /api/v1/"+path, who))
		}
	}
	return rows
}
