package programs

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/surroundings"
)

func compose(c *call, host []target) {
	files, envFiles, verb := c.All("-f --file"), c.All("--env-file"), c.Operand(0)
	c.Args = grammar{Valued: runFlags, StopAt: 2}.Parse(c.Operands)
	if verb == "down" || verb == "rm" { // there -v takes no value
		c.Args = grammar{}.Parse(c.Argv[slices.Index(c.Argv, verb):])
	}
	effect := c.VerbIn(verbs{
		Offline: "., config|convert|version", Read: "ps|logs|top|images|ls|port|events|stats", Destroy: "rm, down -v|--volumes|--rmi",
		Otherwise: write,
	})
	c.Offline()
	if effect == offline {
		return
	}
	if !lexicon.In("run exec up", verb) {
		c.Reach(effect, host)
		return
	}
	services := composeServices(c, files)
	c.Load(append(envFiles, ".env")...)
	c.Did(verb)
	if verb != "up" {
		c.Operands = c.From(1)
		c.Flags = append(c.Flags, flags.Flag{Name: "-i"})
		inContainer(c, host, verb == "run", services[c.Operand(0)]...)
		return
	}
	c.Reach(write, host)
	for name, definitions := range services {
		if len(c.Operands) == 1 || slices.Contains(c.Operands, name) {
			container := containerOf(c, nil, definitions)
			if command := serviceCommand(c, definitions); len(command) > 0 && len(c.PartOf) == 0 {
				container.Start(command...)
			} else {
				c.Reach(unknown, appStores(container))
			}
		}
	}
}

// composeServices gives each service's definitions, one from each file that has it.
func composeServices(c *call, files []string) map[string][]surroundings.Document {
	if len(files) == 0 {
		if file, _, isFound := surroundings.FindUpward(c, c.Dir, "compose.yaml", "compose.yml", "docker-compose.yml",
			"docker-compose.yaml"); isFound {
			files, c.Dir = []string{file, strings.Replace(file, "compose.y", "compose.override.y", 1)}, path.Dir(file)
		}
	}
	services := map[string][]surroundings.Document{}
	for _, file := range files {
		for name, service := range surroundings.ReadDocument(c, c.Path(file)).Get("services").Entries() {
			services[name] = append(services[name], service)
		}
	}
	return services
}

// serviceCommand gives what a compose service runs, where its file says.
func serviceCommand(c *call, definitions []surroundings.Document) []string {
	var command []string
	for _, key := range []string{"entrypoint", "command"} {
		var words []string
		for _, service := range definitions {
			if value := service.Get(key); value.Text() != "" {
				words = split(value.Text())
			} else if value.Exists() {
				words = value.Texts()
			}
		}
		for _, word := range words {
			command = append(
				command,
				strings.ReplaceAll(surroundings.Interpolate(strings.ReplaceAll(word, "$$", "\x00"), c.Env.Get), "\x00", "$"),
			)
		}
	}
	return command
}
