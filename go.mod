module github.com/trafny/trafny

go 1.26.0
