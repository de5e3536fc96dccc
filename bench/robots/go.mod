module github.com/trafny/trafny/bench/robots

go 1.26.0

require github.com/temoto/robotstxt v1.1.2
