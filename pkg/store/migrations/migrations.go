// Package migrations holds the schema, as numbered steps. A step that has been released never changes what it does.
package migrations

import (
	"embed"

	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/sqldb"
)

// Scripts holds each step's NAME.sql, which is for both kinds of database, and any NAME.sqlite.sql and NAME.postgres.sql.
//
//go:embed *.sql
var Scripts embed.FS

// Steps lists the migrations, oldest first.
func Steps() []sqldb.Migration {
	return []sqldb.Migration{
		{Name: "0001_core"},
		{Name: "0002_access", Then: accounts.NameOSAccount},
		{Name: "0003_revision"},
		{Name: "0004_project_file"},
		{Name: "0005_clients"},
		{Name: "0006_mask_again", Then: maskAgain},
		{Name: "0007_team"},
		{Name: "0008_upkeep"},
		{Name: "0009_reveals"},
	}
}
