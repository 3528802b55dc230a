package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/toolconfig"
)

func kamalTarget(c *call) []target {
	destination, file := c.Flag("-d --destination"), cmp.Or(c.Value("-c --config-file"), "config/deploy.yml")
	if destination.Text != "" {
		file = strings.TrimSuffix(file, ".yml") + "." + destination.Text + ".yml"
	}
	targets, servers := c.Stage(destination), toolconfig.ReadDocument(c, c.Path(file)).Get("servers")
	hosts := servers.Texts()
	for _, role := range servers.Entries() {
		hosts = slices.Concat(hosts, role.Texts(), role.Get("hosts").Texts())
	}
	for _, host := range hosts {
		targets = append(targets, engine.SSHHost(c, engine.FromFile(file, host), "")...)
	}
	return targets
}

func kamal(c *call) {
	if at := slices.Index(c.Operands, "exec"); at > 0 {
		c.SetAction(c.Operands[:at+1]...)
		if c.Operand(0) == "accessory" {
			at++
		}
		c.Remote(c.Targets()).Shell(strings.Join(c.From(at+1), " "))
		return
	}
	c.ByTable()
}

// capistrano takes its stage from among its tasks.
func capistrano(c *call) {
	var targets []target
	tasks := slices.DeleteFunc(slices.Clone(c.Operands), func(operand string) bool {
		selected := c.Stage(c.Given(strings.TrimPrefix(operand, "to=")))
		targets = append(targets, selected...)
		return len(selected) > 0 || strings.Contains(operand, "=")
	})
	c.Offline()
	for _, task := range tasks {
		c.Args = c.WithOperands(task)
		c.Reach(c.Verb(), targets)
	}
}
