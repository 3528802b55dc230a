package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

const (
	dockerNouns  = "image|volume|network|system|service|stack|node|secret|config|plugin|builder|buildx|pod"
	dockerFlags  = "-H --host -c --context --config -l --log-level --url --connection --tlscacert --tlscert --tlskey"
	composeFlags = "-f --file -p --project-name --env-file --profile --project-directory --progress --ansi --parallel"
	runLetters   = "diPqtT"
	runSwitches  = "--tty --init --privileged --read-only --build --remove-orphans --force-recreate --service-ports"
	runFlags     = `-e --env --env-file -v --volume --mount -w --workdir -u --user --name --network --net -p --publish --entrypoint
		--platform -l --label --add-host -h --hostname -m --memory --cpus --restart --pull --volumes-from --link --cap-add --gpus --index
--shm-size --dns --ulimit --cap-drop --security-opt --tmpfs --device --log-driver --log-opt --pid --ipc --group-add --expose`
)

var containerRows = []engine.Program{
	{
		Names:      "docker podman nerdctl",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "D", Switches: "--tls --tlsverify", Valued: dockerFlags, StopAt: 1},
		Model:      docker,
		Verbs: engine.Verbs{
			Offline: "., context|login|logout|help|search|manifest",
			Read: "stack config" + ", " + `ps|images|logs|inspect|stats|top|port|diff|events|info|version|history|save|export|wait,
				` + dockerNouns + " ls|list|ps|inspect|logs|df|info|top|history|services",
			Write:   "start|stop|restart|kill|pause|unpause|pull|push|build|buildx|tag|create|update|rename|load|commit",
			Unknown: "attach",
			Destroy: "rm|rmi|prune, " + dockerNouns + " rm|remove|prune",
		},
		Examples: `
		destroy docker run --rm --env-file .env.production shop npx prisma migrate reset
		destroy docker run -i -e PGHOST=db.prod.acme.example postgres:16 psql < db/reset.sql
		read docker run -v "$PWD/db:/db" postgres psql -h db.prod.acme.example -f /db/report.sql
		unknown docker run -e DATABASE_URL=postgres://db.prod.acme.example/shop shop:latest
		destroy docker run bitnami/kubectl:1.30 --context acme-prod delete ns shop
		elsewhere docker build --build-arg API=https://api.acme.example .
		tamper docker run -v ~/.relaybay:/data alpine rm /data/policy.toml
		read ssh shop-prod docker exec web cat /etc/hosts`,
	},
	{Names: "sail", Runs: 1, Examples: `destroy sail artisan migrate:fresh --env=production`},
}

func docker(c *engine.Call) {
	host, words := DockerHost(c), c.Operands
	switch {
	case strings.HasSuffix(c.Name, "-compose"):
		compose(c, host)
		return
	case c.Operand(0) == "compose":
		c.Name += " compose"
		c.Args = c.Parse(flags.Grammar{Valued: composeFlags, StopAt: 1}, c.From(1))
		compose(c, host)
		return
	case c.Operand(0) == "context":
		dockerContext(c, c.Parse(flags.Grammar{Valued: "--docker --from --description"}, c.From(1)))
	case c.Operand(0) == "container" && len(words) > 1:
		words = words[1:]
	}
	if len(words) > 0 && (words[0] == "run" || words[0] == "exec") {
		c.SetAction(words[0])
		c.Args = c.Parse(flags.Grammar{Valued: runFlags, Letters: runLetters, Switches: runSwitches, StopAt: 1}, words[1:])
		volumes, writable := mountedVolumes(c)
		switch {
		case len(host) > 0:
		case words[0] == "exec":
			host = listed(c, c.Operand(0))
		case writable:
			host = volumes
		case len(volumes) > 0:
			c.Reach(policy.Read, volumes)
		}
		inContainer(c, host, words[0] == "run")
		return
	}
	grammar := flags.Grammar{Valued: "--format --filter --tail -n --since -t --tag", Letters: "afqv"}
	if !slices.ContainsFunc(words[:min(len(words), 2)], lexicon.Set("rm rmi remove prune logs").Has) { // there -f is --force or --follow
		grammar.Valued += " -f"
	}
	c.Args = c.Parse(grammar, words)
	effect := c.Verb()
	if c.Operand(0) == "cp" && strings.Contains(c.Operand(1), ":") {
		effect = policy.Read
	}
	c.Offline()
	pushImages(c)
	if len(host) == 0 {
		host = listedObjects(c)
	}
	if effect != policy.NoEffect {
		c.Reach(effect, host)
	}
}

// pushImages follows an upload to a registry that belongs to an environment.
func pushImages(c *engine.Call) {
	var images []string
	if c.Has("--push") {
		images = c.All("-t --tag")
	} else if slices.Contains(c.Operands, "push") {
		images = c.From(len(c.Operands) - 1)
	}
	for _, image := range images {
		if registry, _, hosted := strings.Cut(image, "/"); hosted && !bash.HasHole(registry) {
			c.Using(policy.CapDeploy).Reach(policy.Write, append(c.Address(c.Given(registry), 0), imageOwner(c, image)...))
		}
	}
}

// imageOwner gives the environments of the project or app that an image belongs to, in a registry that all customers share.
func imageOwner(c *engine.Call, image string) []engine.Target {
	registry, rest, _ := strings.Cut(image, "/")
	owner := c.Given(rest[:strings.IndexAny(rest+"/", "/:@")])
	switch {
	case registry == "gcr.io" || strings.HasSuffix(registry, ".gcr.io") || strings.HasSuffix(registry, "-docker.pkg.dev"):
		return c.Cloud("gcp", owner)
	case registry == "registry.heroku.com":
		return c.Cloud("heroku", owner)
	case registry == "registry.fly.io":
		return c.Cloud("fly", owner)
	}
	return nil
}

// containerOf gives the call inside a container, with the variables and folders that it is given.
func containerOf(c *engine.Call, host []engine.Target, definitions []toolconfig.Document) *engine.Call {
	inside := c.Container(host)
	pass := func(assignment, origin string) {
		name, text, assigns := strings.Cut(assignment, "=")
		if value, set := c.Env.Lookup(name); !assigns && set {
			if value.Origin.Kind == bash.Inherited { // passing it on by name makes it the command's own
				value.Origin = bash.Origin{Name: origin}
			}
			inside.Env = inside.Env.With(value)
		} else if assigns {
			inside.Env = inside.Env.With(bash.Value{Name: name, Text: text, Origin: bash.Origin{Name: origin}})
		}
	}
	for _, service := range definitions {
		files := service.Get("env_file").Texts()
		for _, item := range service.Get("env_file").Items() {
			files = append(files, item.Get("path").Text())
		}
		for _, file := range files {
			inside.Env = inside.Env.With(c.Dotenv(file)...)
		}
		for _, item := range service.Get("environment").Items() {
			pass(toolconfig.Interpolate(item.Text(), c.Env.Get), "its compose file")
		}
		for name, value := range service.Get("environment").Entries() {
			pass(strings.TrimSuffix(name+"="+toolconfig.Interpolate(value.Text(), c.Env.Get), "="), "its compose file")
		}
	}
	for _, file := range c.All("--env-file") {
		inside.Env = inside.Env.With(c.Dotenv(file)...)
	}
	for _, assignment := range c.All("-e --env") {
		pass(assignment, "the command")
	}
	for _, volume := range c.All("-v --volume") {
		if parts := hostpath.SplitColons(volume); len(parts) > 1 && len(host) == 0 {
			engine.Mount(c, parts[0], inside, parts[1])
		}
	}
	inside.Dir = inside.Path(cmp.Or(c.Value("-w --workdir"), mountServiceFolders(c, inside, host, definitions)))
	return inside
}

// mountServiceFolders shows a service the folders that its file binds, and gives its working folder.
// Where only the image knows that, it is as a rule where the project is mounted.
func mountServiceFolders(c, inside *engine.Call, host []engine.Target, definitions []toolconfig.Document) (dir string) {
	for _, service := range definitions {
		for _, volume := range service.Get("volumes").Texts() {
			if parts := strings.Split(volume, ":"); len(parts) > 1 && strings.HasPrefix(parts[0], ".") && len(host) == 0 {
				engine.Mount(c, parts[0], inside, parts[1])
				if dir == "" && path.Clean(parts[0]) == "." {
					dir = parts[1]
				}
			}
		}
		dir = cmp.Or(service.Get("working_dir").Text(), dir)
	}
	return dir
}

// inContainer follows `run` and `exec`. The first operand is the image, container or service.
func inContainer(c *engine.Call, host []engine.Target, starts bool, definitions ...toolconfig.Document) {
	if starts {
		c.Reach(policy.Write, host)
	}
	inside, command := containerOf(c, host, definitions), c.From(1)
	if !c.Has("-i --interactive") {
		inside.Stdin = nil
	}
	image := c.Operand(0)
	if len(definitions) > 0 {
		image = definitions[0].Get("image").Text()
	}
	image, _, _ = strings.Cut(path.Base(image), ":")
	if starts && len(command) == 0 {
		command = serviceCommand(c, definitions)
	}
	switch entry := c.Value("--entrypoint"); {
	case entry != "":
		command = append([]string{entry}, command...)
	case starts && lexicon.In("kubectl helm curl terraform flyway liquibase migrate dbmate aws-cli atlas", image) &&
		(len(command) == 0 || !lexicon.In("sh bash "+image, command[0])):
		command = append([]string{strings.TrimSuffix(image, "-cli")}, command...)
	case len(command) == 0:
		c.Reach(policy.Unknown, engine.NamedInVariables(inside))
		return
	}
	inside.Start(command...)
	c.Out = inside.Out
}
