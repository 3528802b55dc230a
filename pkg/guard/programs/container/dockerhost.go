package container

import (
	"cmp"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Keys of the switches that `docker context` makes.
const (
	dockerContextSwitch = "docker context"
	dockerHostSwitch    = "docker host of "
)

// DockerHost gives the environments of the daemon that a call would talk to.
func DockerHost(c *engine.Call) []engine.Target {
	host := dockerDaemon(c)
	if named := c.Flag("-c --context"); host.Text == "" && named.Text != "" && named.Text != "default" { // a context that is not seen
		return engine.AimedAt(c, policy.Identifier{Kind: policy.NameSSHAlias, Name: named.Text}, named, nil)
	}
	if host.Text == "" || strings.HasPrefix(host.Text, "unix:") || strings.HasPrefix(host.Text, "npipe:") {
		c.StaysHere()
		return nil
	}
	return engine.SSHHost(c, host, "")
}

func dockerDaemon(c *engine.Call) engine.Found {
	if host := c.Flag("-H --host --url"); host.Text != "" {
		return host
	}
	if named := cmp.Or(c.Value("-c --context"), c.Selected(dockerContextSwitch).Text); named != "" {
		return daemonOfContext(c, named)
	}
	return engine.First(c.Variable("DOCKER_HOST CONTAINER_HOST"), daemonOfContext(c, ""))
}

// daemonOfContext gives the address in a context, or for "" in the one that is in force.
func daemonOfContext(c *engine.Call, name string) engine.Found {
	name, address := toolconfig.DockerContextHost(c, c.Env.Get, name)
	return engine.Found{Text: cmp.Or(c.Selected(dockerHostSwitch+name).Text, address), After: ", by its Docker context"}
}

func dockerContext(c *engine.Call, args flags.Args) {
	verb, name := args.Operand(0), args.Operand(1)
	endpoint := connection.Pairs(strings.ReplaceAll(args.Value("--docker"), ",", " "))
	switch from := cmp.Or(args.Value("--from"), endpoint["from"]); {
	case verb == "use":
		c.Select(dockerContextSwitch, engine.Found{Text: name})
	case endpoint["host"] != "":
		c.Select(dockerHostSwitch+name, engine.Found{Text: endpoint["host"]})
	case from != "":
		c.Select(dockerHostSwitch+name, daemonOfContext(c, from))
	case verb == "create": // it copies the context in force
		c.Select(dockerHostSwitch+name, dockerDaemon(c))
	}
}
