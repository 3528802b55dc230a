package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var composeRows = []engine.Program{
	{
		Names:      "docker-compose podman-compose",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Valued: composeFlags, StopAt: 1},
		Model:      docker,
		Examples:   `destroy DOCKER_HOST=tcp://203.0.113.10:2376 docker-compose rm -f`,
	},
}

func compose(c *engine.Call, host []engine.Target) {
	files, envFiles, verb := c.All("-f --file"), c.All("--env-file"), c.Operand(0)
	project := c.Value("-p --project-name")
	profiles := append(c.All("--profile"), strings.Split(c.Env.Get("COMPOSE_PROFILES"), ",")...)
	c.Args = c.Parse(flags.Grammar{Valued: runFlags + " --scale --timeout --wait-timeout --exit-code-from", Letters: runLetters, Switches: runSwitches,
		StopAt: 2}, c.Operands)
	if verb == "down" || verb == "rm" { // there -v takes no value
		c.Args = c.Parse(flags.Grammar{}, c.Argv[slices.Index(c.Argv, verb):])
	}
	effect := c.VerbIn(engine.Verbs{
		Offline: "., config|convert|version", Read: "ps|logs|top|images|ls|port|events|stats", Destroy: "rm, down -v|--volumes|--rmi",
		Write: "up|run|exec", Otherwise: policy.Write,
	})
	c.Offline()
	if effect == policy.NoEffect {
		return
	}
	if len(host) == 0 && !lexicon.In("build pull push images ls", verb) {
		services := c.From(1)
		if verb == "exec" || verb == "run" {
			services = []string{c.Operand(1)}
		}
		host = listedServices(c, project, files, c.Has("-v --volumes") && verb != "run", services)
	}
	if !lexicon.In("run exec up", verb) {
		c.Reach(effect, host)
		return
	}
	c.Load(envFiles...) // these are named from the folder that the command runs in
	services := composeServices(c, files)
	c.Load(".env")
	c.SetAction(verb)
	if len(host) == 0 && len(c.PartOf) == 0 && hasOwnDatabase(services) {
		for name := range services {
			services[name] = append(services[name], toolconfig.ParseDocument("modes.yaml", withoutModes))
		}
	}
	if verb != "up" {
		c.Operands = c.From(1)
		c.Flags = append(c.Flags, flags.Flag{Name: "-i"})
		inContainer(c, host, verb == "run", services[c.Operand(0)]...)
		return
	}
	c.Reach(policy.Write, host)
	if len(services) > 0 {
		c.TakesText() // a variable of .env counts only where the file hands it to a service
	}
	for name, definitions := range services {
		if len(c.Operands) == 1 && startsUnasked(definitions, profiles) || slices.Contains(c.Operands, name) {
			command := serviceCommand(c, definitions)
			if runsImage(definitions, stockServers) && (len(command) == 0 || strings.HasPrefix(command[0], "-") || stockServers.HasPrefixOf(command[0])) {
				continue
			}
			container := containerOf(c, nil, definitions)
			forgetWebAddresses(container, strings.Join(command, " "))
			if len(command) > 0 && len(c.PartOf) == 0 {
				container.Start(command...)
			} else {
				c.Reach(policy.Unknown, append(app.Stores(container), engine.NamedInVariables(container)...))
			}
		}
	}
}

// withoutModes takes back the variables that put a framework in production mode. In a stack with a database of its own,
// that selects no environment.
const withoutModes = `environment: ["RAILS_ENV=", "RACK_ENV=", "MIX_ENV="]`

// The images of servers that connect to nothing, whichever variables they are handed.
const (
	databaseServers lexicon.Set = "postgres postgis pgvector timescaledb mysql mariadb mongo"
	stockServers                = databaseServers + " redis valkey memcached rabbitmq elasticsearch opensearch meilisearch minio localstack mailhog mailpit"
)

func runsImage(definitions []toolconfig.Document, images lexicon.Set) bool {
	return slices.ContainsFunc(definitions, func(service toolconfig.Document) bool {
		name, _, _ := strings.Cut(path.Base(service.Get("image").Text()), ":")
		return images.Has(name)
	})
}

func hasOwnDatabase(services map[string][]toolconfig.Document) bool {
	for name, definitions := range services {
		if lexicon.In("db database postgres", name) || runsImage(definitions, databaseServers) {
			return true
		}
	}
	return false
}

// forgetWebAddresses drops the sites and APIs that a service is told of and that its command does not use.
// To start a server that knows live's address changes nothing there, unless a database answers at it.
func forgetWebAddresses(container *engine.Call, command string) {
	const stores lexicon.Set = "db database supabase turso convex hasura elastic elasticsearch opensearch couchdb clickhouse s3 deploy"
	for _, value := range container.Env.Own() {
		words := lexicon.Words(value.Name)
		isProse := strings.Contains(value.Text, " ") && !strings.Contains(value.Text, "=")
		isWeb := isProse || strings.HasPrefix(value.Text, "http") || slices.ContainsFunc(words, lexicon.Set("domain domains origin origins allowed virtual email").Has)
		if isWeb && !slices.ContainsFunc(words, stores.Has) && !strings.Contains(command, value.Name) {
			value.Text = ""
			container.Env = container.Env.With(value)
		}
	}
}

// startsUnasked reports whether `up` starts a service that it is not given by name.
func startsUnasked(definitions []toolconfig.Document, active []string) bool {
	var own []string
	for _, service := range definitions {
		own = append(own, service.Get("profiles").Texts()...)
	}
	return len(own) == 0 || slices.Contains(active, "*") ||
		slices.ContainsFunc(own, func(p string) bool { return slices.Contains(active, p) })
}

// composeServices gives each service's definitions, one from each file that has it.
func composeServices(c *engine.Call, files []string) map[string][]toolconfig.Document {
	files = composeFiles(c, files)
	services := map[string][]toolconfig.Document{}
	for queue, i := slices.Clone(files), 0; i < min(len(queue), maxComposeFiles); i++ {
		file := c.Path(queue[i])
		document := toolconfig.ReadDocument(c, file)
		for _, included := range document.Get("include").Items() {
			for _, name := range append(included.Texts(), included.Get("path").Texts()...) {
				queue = append(queue, toolconfig.Absolute(path.Dir(file), name))
			}
		}
		for name, service := range document.Get("services").Entries() {
			if extends := service.Get("extends"); extends.Exists() {
				from := document
				if other := extends.Get("file").Text(); other != "" {
					from = toolconfig.ReadDocument(c, toolconfig.Absolute(path.Dir(file), other))
				}
				services[name] = append(services[name], from.Get("services", cmp.Or(extends.Text(), extends.Get("service").Text())))
			}
			services[name] = append(services[name], service)
		}
	}
	if len(files) > 0 { // paths in every file start at the first one's folder
		c.Dir = path.Dir(c.Path(files[0]))
	}
	return services
}

// serviceCommand gives what a compose service runs, where its file says.
func serviceCommand(c *engine.Call, definitions []toolconfig.Document) []string {
	var command []string
	for _, key := range []string{"entrypoint", "command"} {
		var words []string
		for _, service := range definitions {
			if value := service.Get(key); value.Text() != "" {
				words = parse.Words(value.Text())
			} else if value.Exists() {
				words = value.Texts()
			}
		}
		for _, word := range words {
			word = toolconfig.Interpolate(strings.ReplaceAll(word, "$$", "\x00"), c.Env.Get) // $$ is a dollar for the container
			command = append(command, strings.ReplaceAll(word, "\x00", "$"))
		}
	}
	return command
}

// maxComposeFiles bounds files that include each other.
const maxComposeFiles = 32

// composeFiles gives the files that are named, or else the ones that compose finds by itself.
func composeFiles(c *engine.Call, files []string) []string {
	if named := c.Env.Get("COMPOSE_FILE"); len(files) == 0 && named != "" {
		files = hostpath.SplitList(named)
	}
	if len(files) == 0 {
		if file, _, isFound := toolconfig.FindUpward(c, c.Dir, "compose.yaml", "compose.yml", "docker-compose.yml",
			"docker-compose.yaml"); isFound {
			files = []string{file, strings.Replace(file, "compose.y", "compose.override.y", 1)}
		}
	}
	return files
}
