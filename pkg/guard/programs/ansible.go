package programs

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/shell"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/guard/trace"
	"relaybay/pkg/policy"
)

const ansibleFlags = `-i --inventory --inventory-file -l --limit -m --module-name -a --args -u --user -e --extra-vars -t --tags
	--skip-tags -f --forks -c --connection -T --timeout --private-key --key-file --vault-password-file --vault-id --become-user`

// ansibleHosts gives the environments that a pattern selects in the inventory.
func ansibleHosts(c *call, pattern string) []target {
	sources := c.All("-i --inventory --inventory-file")
	if len(sources) == 0 {
		config, _ := c.ReadFile(c.Path(cmp.Or(c.Env.Get("ANSIBLE_CONFIG"), "ansible.cfg")))
		configured := cmp.Or(c.Env.Get("ANSIBLE_INVENTORY"), surroundings.ParseINI(config).Get("defaults", "inventory"), "/etc/ansible/hosts")
		sources = strings.Split(configured, ",")
	}
	var targets, byName []target
	origin := found{}
	for i, inventory := range sources {
		if !strings.Contains(inventory, ",") {
			sources[i], origin = c.Path(strings.TrimSpace(inventory)), found{After: ", a host in its inventory"}
			byName = append(byName, placeOfFile(c, inventory)...)
		}
	}
	hosts := surroundings.InventoryHosts(c.Place, sources, pattern, c.Value("-l --limit"))
	for _, host := range hosts {
		targets = append(targets, sshHost(c, origin.With(host), "")...)
	}
	if len(hosts) == 0 && pattern != "localhost" { // a dynamic or missing inventory shows nothing but its name
		return append(byName, sshHost(c, c.Given(cmp.Or(c.Value("-l --limit"), pattern)), "")...)
	}
	return targets
}

// placeOfFile gives the environments that a file or folder belongs to: by the listed paths, or by a stage in its name.
func placeOfFile(c *call, name string) []target {
	if name == "" {
		return nil
	}
	if targets := c.Resolve(policy.NamePath, "", found{Text: name}); len(targets) > 0 {
		return targets
	}
	_, top := c.Atlas().Project()
	var targets []target
	for part := range strings.SplitSeq(strings.TrimPrefix(c.Path(name), top+"/"), "/") {
		for word := range strings.SplitSeq(part, ".") {
			if word != "test" && top != "" && !shell.HasHole(word) && !trace.IsStandIn(word) {
				targets = append(targets, c.Stage(found{Text: word, Before: "works with files of "})...)
			}
		}
	}
	return targets
}

func ansible(c *call) {
	if c.Has("--list-hosts") {
		c.Offline()
		return
	}
	targets := ansibleHosts(c, c.Operand(0))
	if c.Has("-C --check") {
		c.Reach(read, targets)
		return
	}
	args := c.Value("-a --args")
	ansibleTask(c, targets, cmp.Or(c.Value("-m --module-name"), "command"), args, strings.Contains(args, "state=absent"))
}

func ansibleTask(c *call, targets []target, module, script string, absent bool) {
	switch module = strings.TrimPrefix(path.Ext("."+module), "."); {
	case lexicon.In("command shell raw", module):
		c.Remote(targets).Shell(script)
	case lexicon.In("ping setup gather_facts stat slurp fetch debug find getent assert wait_for set_fact", module),
		strings.HasSuffix(module, "_facts"), strings.HasSuffix(module, "_info"):
		c.Reach(read, targets)
	case absent:
		c.Reach(destroy, targets)
	case module == "script":
		c.Reach(unknown, targets)
	default:
		c.Reach(write, targets)
	}
}

// playbook takes a play for a deploy, which is a write. Removing a default file is part of most of them,
// so only a task that drops a database makes it destruction.
func playbook(c *call) {
	if c.Has("--syntax-check --list-hosts --list-tasks --list-tags") {
		c.Offline()
		return
	}
	effect := write
	if c.Has("-C --check") {
		effect = read
	}
	for _, file := range c.Operands {
		plays := surroundings.ReadDocument(c.Place, c.Path(file)).Items()
		if len(plays) == 0 {
			c.Reach(effect, ansibleHosts(c, ""))
		}
		for _, play := range plays {
			pattern := strings.Join(play.Get("hosts").Texts(), ",")
			if strings.Contains(pattern, "{{") {
				pattern = ""
			}
			targets := ansibleHosts(c, pattern)
			c.Reach(effect, targets)
			for _, task := range play.Get("tasks").Items() {
				for module, args := range task.Entries() {
					if effect > read && strings.HasSuffix(module, "_db") && args.Get("state").Text() == "absent" {
						c.Reach(destroy, targets)
					}
				}
			}
		}
	}
}
