package ssh

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var ansibleRows = []engine.Program{
	{
		Names:      "ansible",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "bCDkKov", Valued: ansibleFlags},
		Model:      ansible,
		Examples: `
		read ansible all -i shop-prod, -a 'df -h'
		destroy ansible all -i w1, -m shell -a 'cd /srv && rm -rf cache'`,
	},
	{
		Names:      "ansible-playbook",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "bCDkKv", Switches: "--check --diff --become", Valued: ansibleFlags},
		Model:      playbook,
		Examples: `
		write ansible-playbook -i shop-staging,shop-prod site.yml
		elsewhere echo 'shop-prod ansible_host=192.168.56.2' > vagrant.ini && ansible-playbook -i vagrant.ini site.yml
		write echo 'shop-prod ansible_host=192.168.56.2' > hosts.ini && ansible-playbook -i hosts.ini site.yml
		elsewhere ansible-playbook -i shop-staging,shop-prod site.yml --limit shop-staging
		elsewhere echo '- hosts: "all:&{{ box }}"' > a.yml && ansible-playbook -i shop-staging,shop-prod a.yml -e box=shop-staging
		write echo '- hosts: "all:&{{ box }}"' > a.yml && ansible-playbook -i shop-staging,shop-prod a.yml`,
	},
}

const ansibleFlags = `-i --inventory --inventory-file -l --limit -m --module-name -a --args -u --user -e --extra-vars -t --tags
	--skip-tags -f --forks -c --connection -T --timeout --private-key --key-file --vault-password-file --vault-id --become-user
--become-method --ssh-common-args --ssh-extra-args --start-at-task -M --module-path -B -P`

// ansibleHosts gives the environments that a pattern selects in the inventory.
func ansibleHosts(c *engine.Call, pattern string) []engine.Target {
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
	var targets, byName []engine.Target
	origin := engine.Found{}
	for i, inventory := range sources {
		if !strings.Contains(inventory, ",") {
			sources[i], origin = c.Path(strings.TrimSpace(inventory)), engine.Found{After: ", a host in its inventory"}
			byName = append(byName, lookup.EnvironmentOfFile(c, inventory)...)
		}
	}
	hosts := toolconfig.InventoryHosts(c, sources, pattern, c.Value("-l --limit"))
	for _, host := range hosts {
		if !strings.ContainsAny(host, ".:") && isRehearsal(c, sources, hosts) {
			continue
		}
		if strings.Contains(host, "lookup(") {
			host = c.Env.Get(parse.FirstGroup(`env["']\s*,\s*["'](\w+)`, host))
		}
		targets = append(targets, engine.SSHHost(c, origin.With(host), "")...)
	}
	if len(hosts) == 0 && pattern != "localhost" { // a dynamic or missing inventory shows nothing but its name
		return append(byName, engine.SSHHost(c, c.Given(cmp.Or(c.Value("-l --limit"), pattern)), "")...)
	}
	return targets
}

// isRehearsal reports whether an inventory that is named for tests gives addresses of its own to hosts that go by live's names.
func isRehearsal(c *engine.Call, sources, hosts []string) bool {
	isAddress := func(host string) bool {
		address, err := netip.ParseAddr(host)
		return err == nil && address.Zone() == ""
	}
	name := strings.TrimPrefix(sources[0], c.Dir)
	return len(sources) == 1 && strings.Contains(name, "/") && (policy.LooksNotLive(name) || strings.Contains(name, "vagrant")) && slices.ContainsFunc(hosts, isAddress)
}

func ansible(c *engine.Call) {
	if c.Has("--list-hosts") {
		c.Offline()
		return
	}
	targets := ansibleHosts(c, c.Only())
	if c.Has("-C --check") {
		c.Reach(policy.Read, targets)
		return
	}
	args := c.Value("-a --args")
	ansibleTask(c, targets, cmp.Or(c.Value("-m --module-name"), "command"), args, strings.Contains(args, "state=absent"))
}

func ansibleTask(c *engine.Call, targets []engine.Target, module, script string, absent bool) {
	module = strings.TrimPrefix(path.Ext("."+module), ".")
	switch {
	case lexicon.In("command shell raw", module):
		c.Remote(targets).Shell(script)
	case lexicon.In("ping setup gather_facts stat slurp fetch debug find getent assert wait_for set_fact", module),
		strings.HasSuffix(module, "_facts"), strings.HasSuffix(module, "_info"):
		c.Reach(policy.Read, targets)
	case absent && !lexicon.In("apt yum dnf package pip lineinfile blockinfile cron", module):
		c.Reach(policy.Destroy, targets)
	case module == "script":
		c.Reach(policy.Unknown, targets)
	default:
		c.Reach(policy.Write, targets)
	}
}

func playbook(c *engine.Call) {
	if c.Has("--syntax-check --list-hosts --list-tasks --list-tags") {
		c.Offline()
		return
	}
	files := c.Operands
	if len(files) == 0 { // a script has built its arguments in a way that cannot be followed
		files = []string{bash.Hole}
	}
	for _, file := range files {
		for _, play := range playsOf(c, c.Path(file), 0) {
			pattern := filledPattern(c, strings.Join(play.Get("hosts").Texts(), ","))
			targets := append(ansibleHosts(c, pattern), engine.SSHHost(c, c.Given(extraVariable(c, "ansible_host")), "")...)
			if len(targets) == 0 {
				targets = c.Stage(c.Given(extraVariable(c, "env environment stage app_env deploy_env runtime_env target_env")))
			}
			c.Reach(policy.Read, targets)
			if c.Has("-C --check") {
				continue
			}
			if !play.Get("tasks").Exists() || play.Get("roles").Exists() { // what cannot be seen is taken for a deploy
				c.Reach(policy.Write, targets)
			}
			for _, section := range []string{"pre_tasks", "tasks", "post_tasks"} {
				playTasks(c, targets, play.Get(section).Items(), 0)
			}
		}
	}
}

// maxImports bounds playbooks that import each other.
const maxImports = 4

// playsOf gives the plays of a playbook and of those that it imports. One that cannot be read is a play of which nothing is known.
func playsOf(c *engine.Call, file string, depth int) (plays []toolconfig.Document) {
	for _, play := range toolconfig.ReadDocument(c, file).Items() {
		imported := cmp.Or(play.Get("import_playbook").Text(), play.Get("ansible.builtin.import_playbook").Text())
		if imported == "" || depth >= maxImports {
			plays = append(plays, play)
		} else {
			plays = append(plays, playsOf(c, toolconfig.Absolute(path.Dir(file), imported), depth+1)...)
		}
	}
	if len(plays) == 0 {
		return []toolconfig.Document{{}}
	}
	return plays
}

// filledPattern puts the variables that are given into a play's hosts. With any other, it may be any host.
func filledPattern(c *engine.Call, pattern string) string {
	before, rest, isTemplate := strings.Cut(pattern, "{{")
	if !isTemplate {
		return pattern
	}
	expression, after, _ := strings.Cut(rest, "}}")
	name, filter, _ := strings.Cut(expression, "|")
	value := extraVariable(c, strings.TrimSpace(name))
	if value == "" && !c.Has("-e --extra-vars") {
		value = parse.FirstGroup(`^\s*(?:default|d)\(\s*["']([^"']+)["']\s*\)\s*$`, filter)
	}
	if filled := filledPattern(c, after); value != "" && (filled != "" || after == "") {
		return before + value + filled
	}
	return ""
}

// extraVariable gives the last value that -e gives to one of some names.
func extraVariable(c *engine.Call, names string) (value string) {
	for assignment := range strings.FieldsSeq(strings.Join(c.All("-e --extra-vars"), " ")) {
		if name, text, _ := strings.Cut(assignment, "="); lexicon.In(names, name) {
			value = text
		}
	}
	return value
}

const taskKeywords = `name when register become become_user tags notify loop loop_control vars args changed_when failed_when ignore_errors
	delegate_to run_once environment no_log retries delay until check_mode async poll`

func playTasks(c *engine.Call, targets []engine.Target, tasks []toolconfig.Document, depth int) {
	for _, task := range tasks {
		targets := targets
		if delegate := engine.SSHHost(c, engine.Found{Text: task.Get("delegate_to").Text()}, ""); len(delegate) > 0 {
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
