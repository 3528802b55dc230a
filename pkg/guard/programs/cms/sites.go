package cms

import (
	"cmp"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// siteAt gives the environments of an alias: by its name, and by its machine. Stages often share a machine, so a name
// that says it is not live outweighs that.
func siteAt(c *engine.Call, file string, alias toolconfig.SiteAlias) []engine.Target {
	targets := lookup.Stage(c, c.Given(alias.Name))
	if alias.Login == "" || policy.LooksNotLive(alias.Name) {
		return targets
	}
	if machine := engine.SSHHost(c, engine.FromFile(file, alias.Login), ""); len(machine) > 0 {
		return append(targets, machine...)
	}
	return append(targets, c.Address(engine.FromFile(file, alias.URL), 0)...)
}

// siteHere gives the database of the copy that the program runs beside.
func siteHere(c *engine.Call) []engine.Target {
	c.StaysHere()
	c.LoadNearest(".env")
	return app.Stores(c)
}

// runSQL follows a verb that takes its statements from an operand, or else from a file or the input.
func runSQL(c *engine.Call, targets []engine.Target, operand, file string) {
	c.Reach(policy.Read, targets)
	database.RunSQL(c, targets, query.MySQL, cmp.Or(operand, c.Input(cmp.Or(file, "-")).Read()))
}
