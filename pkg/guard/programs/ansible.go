package programs

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

const ansibleFlags = `-i --inventory --inventory-file -l --limit -m --module-name -a --args -u --user -e --extra-vars -t --tags
	--skip-tags -f --forks -c --connection -T --timeout --private-key --key-file --vault-password-file --vault-id --become-user
--become-method --ssh-common-args --ssh-extra-args --start-at-task -M --module-path -B -P`

// ansibleHosts gives the environments that a pattern selects in the inventory.
func ansibleHosts(c *call, pattern string) []target {
	sources := c.All("-i --inventory --inventory-file")
	if len(sources) == 0 {
		config, _ := c.ReadFile(cmp.Or(c.Env.Get("ANSIBLE_CONFIG"), "ansible.cfg"))
		configured := cmp.Or(
			c.Env.Get("ANSIBLE_INVENTORY"),
			toolconfig.ParseINI(config).Get("defaults", "inventory"),
			"/etc/ansible/hosts",
		)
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
	hosts := toolconfig.InventoryHosts(c, sources, pattern, c.Value("-l --limit"))
	for _, host := range hosts {
		targets = append(targets, engine.SSHHost(c, origin.With(host), "")...)
	}
	if len(hosts) == 0 && pattern != "localhost" { // a dynamic or missing inventory shows nothing but its name
		return append(byName, engine.SSHHost(c, c.Given(cmp.Or(c.Value("-l --limit"), pattern)), "")...)
	}
	return targets
}

func ansible(c *call) {
	if c.Has("--list-hosts") {
		c.Offline()
		return
	}
	targets := ansibleHosts(c, c.Only())
	if c.Has("-C --check") {
		c.Reach(read, targets)
		return
	}
	args := c.Value("-a --args")
	ansibleTask(c, targets, cmp.Or(c.Value("-m --module-name"), "command"), args, strings.Contains(args, "state=absent"))
}

func ansibleTask(c *call, targets []target, module, script string, absent bool) {
	module = strings.TrimPrefix(path.Ext("."+module), ".")
	switch {
	case lexicon.In("command shell raw", module):
		c.Remote(targets).Shell(script)
	case lexicon.In("ping setup gather_facts stat slurp fetch debug find getent assert wait_for set_fact", module),
		strings.HasSuffix(module, "_facts"), strings.HasSuffix(module, "_info"):
		c.Reach(read, targets)
	case absent && !lexicon.In("apt yum dnf package pip lineinfile blockinfile cron", module):
		c.Reach(destroy, targets)
	case module == "script":
		c.Reach(unknown, targets)
	default:
		c.Reach(write, targets)
	}
}

func playbook(c *call) {
	if c.Has("--syntax-check --list-hosts --list-tasks --list-tags") {
		c.Offline()
		return
	}
	for _, file := range c.Operands {
		plays := toolconfig.ReadDocument(c, c.Path(file)).Items()
		if len(plays) == 0 {
			plays = []toolconfig.Document{{}}
		}
		for _, play := range plays {
			pattern := strings.Join(play.Get("hosts").Texts(), ",")
			if strings.Contains(pattern, "{{") { // anything more than one variable that is given may be any host
				pattern = extraVariable(c, strings.ReplaceAll(strings.Trim(pattern, "{} "), " ", ""))
			}
			targets := append(ansibleHosts(c, pattern), engine.SSHHost(c, c.Given(extraVariable(c, "ansible_host")), "")...)
			if len(targets) == 0 {
				targets = c.Stage(c.Given(extraVariable(c, "env environment stage")))
			}
			c.Reach(read, targets)
			if c.Has("-C --check") {
				continue
			}
			if !play.Get("tasks").Exists() || play.Get("roles").Exists() { // what cannot be seen is taken for a deploy
				c.Reach(write, targets)
			}
			for _, section := range []string{"pre_tasks", "tasks", "post_tasks"} {
				playTasks(c, targets, play.Get(section).Items(), 0)
			}
		}
	}
}

// extraVariable gives the last value that -e gives to one of some names.
func extraVariable(c *call, names string) (value string) {
	for assignment := range strings.FieldsSeq(strings.Join(c.All("-e --extra-vars"), " ")) {
		if name, text, _ := strings.Cut(assignment, "="); lexicon.In(names, name) {
			value = text
		}
	}
	return value
}

const taskKeywords = `name when register become become_user tags notify loop loop_control vars args changed_when failed_when ignore_errors
	delegate_to run_once environment no_log retries delay until check_mode async poll`

func playTasks(c *call, targets []target, tasks []toolconfig.Document, depth int) {
	for _, task := range tasks {
		targets := targets
		if delegate := engine.SSHHost(c, found{Text: task.Get("delegate_to").Text()}, ""); len(delegate) > 0 {
			targets = delegate
		}
		for module, args := range task.Entries() {
			switch {
			case lexicon.In("block rescue always", module) && depth < 4:
				playTasks(c, targets, args.Items(), depth+1)
			case !lexicon.In(taskKeywords, module) && !strings.HasPrefix(module, "with_"):
				script := cmp.Or(args.Text(), args.Get("cmd").Text(), bash.Hole)
				ansibleTask(c, targets, module, script, args.Get("state").Text() == "absent" || strings.Contains(script, "state=absent"))
			}
		}
	}
}
