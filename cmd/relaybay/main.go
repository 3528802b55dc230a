// Command relaybay is the person's command line and dashboard.
package main

import (
	"os"

	"relaybay/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
