// Trafny is a self-hosted contextual ad network. Run "trafny --help".
package main

import (
	"os"

	"github.com/trafny/trafny/internal/cli"
)

func main() { os.Exit(cli.Main()) }
