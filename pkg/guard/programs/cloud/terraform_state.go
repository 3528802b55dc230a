package cloud

import (
	"cmp"
	"path"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
)

// identifyingAttributes are those in which a resource has its own name or address. Others may only refer to something.
const identifyingAttributes = `id identifier name bucket address endpoint host hostname public_ip public_dns ipv4_address fqdn
	primary_endpoint_address domain_name default_hostname`

// stateTargets gives the environments that the folder's state describes: by the resources of a local state,
// or by the key under which `terraform init` has found a remote one.
func stateTargets(c *engine.Call, workspace string) []engine.Target {
	file := cmp.Or(c.Value("-state"), "terraform.tfstate")
	if workspace != "" && workspace != "default" && !c.Has("-state") {
		file = path.Join("terraform.tfstate.d", workspace, file)
	}
	state, _ := c.ReadFile(file)
	var targets []engine.Target
	for _, resource := range gjson.Get(state, "resources").Array() {
		if resource.Get("mode").Str == "data" { // it is only looked up
			continue
		}
		for _, attributes := range resource.Get("instances.#.attributes").Array() {
			for name, value := range attributes.ForEach {
				if lexicon.In(identifyingAttributes, name.Str) {
					targets = append(targets, engine.NamedIn(c, engine.FromFile(file, value.Str))...)
				}
			}
		}
	}
	backend, _ := c.ReadFile(cmp.Or(c.Env.Get("TF_DATA_DIR"), ".terraform") + "/terraform.tfstate")
	for _, key := range gjson.GetMany(backend, "backend.config.key", "backend.config.prefix", "backend.config.workspaces.name") {
		targets = append(targets, lookup.StagesAmong(c, lexicon.Words(key.Str), engine.Found{Before: "keeps its state under "})...)
	}
	return targets
}
