// Package programs is the catalog of the programs that the guard knows, in a folder for each family.
// To add a program, add a row with its examples to a table there. Most need nothing but data.
package programs

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/guard/programs/cloud"
	"relaybay/pkg/guard/programs/cms"
	"relaybay/pkg/guard/programs/container"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/http"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/platform"
	"relaybay/pkg/guard/programs/revealing"
	"relaybay/pkg/guard/programs/runner"
	"relaybay/pkg/guard/programs/ssh"
	"relaybay/pkg/guard/programs/unix"
)

//go:generate go run ./listing ../../../docs/programs.md

// Catalog gives every known program. The commonest come first, since a name is looked for in order.
func Catalog() *engine.Catalog {
	return &engine.Catalog{
		Unknown:   engine.Program{Model: app.Unlisted},
		Revealing: revealing.Rows,
		Families: []engine.Family{
			git.Family, unix.Family, runner.Family, app.Family, database.Family, http.Family, ssh.Family,
			container.Family, kube.Family, cloud.Family, platform.Family, cms.Family,
			{Name: "PowerShell", Tables: [][]engine.Program{powerShellRows}},
			{Name: "relaybay", Tables: [][]engine.Program{guardRows}},
		},
	}
}
