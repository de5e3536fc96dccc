package app

// Version is the release. A release build sets it with -ldflags -X.
var Version = "0.1.0"
