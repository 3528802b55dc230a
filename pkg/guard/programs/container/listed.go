package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

// listed gives the environments that some containers, volumes or compose projects on this machine's Docker are.
// A name that cannot be known may be any of them.
func listed(c *engine.Call, names ...string) (targets []engine.Target) {
	if c.Away {
		return nil
	}
	how := engine.Found{After: ", on this machine's Docker"}
	for _, name := range names {
		if name != "" {
			targets = append(targets, how.Targets(c.Map().Containers(strings.ReplaceAll(name, bash.Hole, "*")))...)
		}
	}
	return targets
}

// listedObjects gives the environments among the objects of a command such as `docker rm` or `docker volume prune`.
func listedObjects(c *engine.Call) []engine.Target {
	switch verb := c.Operand(0); {
	case verb == "prune", lexicon.In("system volume", verb) && c.Operand(1) == "prune":
		return listed(c, "*")
	case verb == "volume":
		return listed(c, c.From(2)...)
	case verb == "cp":
		from, _, _ := strings.Cut(c.Operand(1), ":")
		to, _, isRemote := strings.Cut(c.Operand(2), ":")
		if isRemote {
			return listed(c, to)
		}
		return listed(c, from)
	case lexicon.In("rm stop start restart kill pause unpause update rename attach logs inspect top stats port diff export wait", verb):
		return listed(c, c.From(1)...)
	}
	return nil
}

// mountedVolumes gives the environments whose volumes a new container is given, and whether it can change them.
func mountedVolumes(c *engine.Call) (targets []engine.Target, writable bool) {
	for _, mount := range c.All("-v --volume --mount --volumes-from") {
		name, _, _ := strings.Cut(mount, ":")
		if settings := connection.Pairs(strings.ReplaceAll(mount, ",", " ")); strings.Contains(mount, "=") {
			name = cmp.Or(settings["source"], settings["src"])
		}
		if volumes := listed(c, name); len(volumes) > 0 && !bash.HasHole(name) {
			targets = append(targets, volumes...)
			writable = writable || !strings.HasSuffix(mount, ":ro") && !strings.Contains(mount, "readonly")
		}
	}
	return targets, writable
}

// listedServices gives the environments among what a compose command acts on: the whole project, or the services that it names.
// Its volumes count only where the command removes them.
func listedServices(c *engine.Call, project string, files []string, withVolumes bool, named []string) []engine.Target {
	if len(listed(c, "*")) == 0 {
		return nil
	}
	inner := *c
	services := composeServices(&inner, files)
	inner.Load(".env")
	var documents []toolconfig.Document
	for _, file := range composeFiles(c, files) {
		documents = append(documents, toolconfig.ReadDocument(c, c.Path(file)))
	}
	project = cmp.Or(project, inner.Env.Get("COMPOSE_PROJECT_NAME"))
	for _, document := range slices.Backward(documents) {
		project = cmp.Or(project, document.Get("name").Text())
	}
	project = cmp.Or(project, strings.ToLower(path.Base(inner.Dir)))
	names := []string{project}
	for service, definitions := range services {
		if len(named) == 0 || slices.Contains(named, service) {
			names = append(names, project+"-"+service+"-1")
			for _, definition := range definitions {
				names = append(names, definition.Get("container_name").Text())
			}
		}
	}
	if withVolumes {
		names = append(names, project+"_*")
		for _, document := range documents {
			for _, volume := range document.Get("volumes").Entries() {
				names = append(names, volume.Get("name").Text())
			}
		}
	}
	return listed(c, names...)
}
