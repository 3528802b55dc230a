package unix

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
)

var wrapperRows = []engine.Program{
	{
		Names:   "sh bash zsh dash ksh ash fish",
		Model:   runShell,
		Grammar: flags.Grammar{Letters: "abcefhiklmnprstuvxBCEHPT", Switches: "--login --norc --noprofile --posix", Valued: "-o -O --rcfile --init-file", StopAt: 1},
		Examples: `
		destroy bash -euo pipefail -c 'kubectl --context "$1" delete ns shop' _ acme-prod
		elsewhere bash -n scripts/health.sh
		unknown ssh shop-prod bash`,
	},
	{Names: "source", Model: unseenSource, Examples: `read ssh shop-prod '. venv/bin/activate && python manage.py showmigrations'`},
	{
		Names:    "sudo doas",
		Model:    sudo,
		Grammar:  flags.Grammar{Letters: "ABbEHiKklNnPSsv", Switches: "--login --preserve-env --set-home", Valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir", StopAt: 1},
		Examples: `destroy sudo -iu postgres PGHOST=db.prod.acme.example dropdb shop`,
	},
	{
		Names:    "su runuser",
		Grammar:  flags.Grammar{Letters: "flmpP", Switches: "--login", Valued: "-c -s -u -g --command --shell"},
		Model:    su,
		Examples: `read ssh shop-prod "su - postgres -c 'psql -l'"`,
	},
	{
		Names:   "env cross-env cross-env-shell",
		Model:   env,
		Grammar: flags.Grammar{Letters: "0iv", Valued: "-u -C -S --unset --chdir --split-string", StopAt: 1},
		Examples: `
		destroy env -S 'PGHOST=db.prod.acme.example dropdb shop'
		elsewhere PGHOST=db.prod.acme.example env -u PGHOST dropdb shop`,
	},
	{
		Names: "nohup setsid unbuffer chronic busybox exec builtin tini dumb-init proxychains proxychains4 torsocks " +
			"tsocks rlwrap winpty fakeroot spring xvfb-run corepack ddtrace-run opentelemetry-instrument",
		Runs:     1,
		Examples: `destroy nohup kubectl --context acme-prod delete ns shop`,
	},
	{
		Names:    "nice ionice stdbuf time gtime",
		Grammar:  flags.Grammar{Letters: "apqv", Valued: "-n -c -i -o -e -f --adjustment --format --output"},
		Runs:     1,
		Examples: `destroy nice -n 5 kubectl --context acme-prod delete ns shop`,
	},
	{
		Names:    "arch",
		Grammar:  flags.Grammar{Words: true, Valued: "-arch -e", StopAt: 1},
		Model:    arch,
		Examples: `destroy arch -arm64 kubectl --context acme-prod delete ns shop`,
	},
	{
		Names:    "caffeinate",
		Grammar:  flags.Grammar{Valued: "-t -w"},
		Runs:     1,
		Examples: `destroy caffeinate -t 60 kubectl --context acme-prod delete ns shop`,
	},
	{
		Names:    "entr",
		Grammar:  flags.Grammar{StopAt: 1},
		Model:    entr,
		Examples: `destroy ls | entr kubectl --context acme-prod delete ns shop`,
	},
	{Names: "at batch", Model: runInput, Examples: `destroy echo 'kubectl --context acme-prod delete ns shop' | at midnight`},
	{
		Names:   "nix nix-shell",
		Grammar: flags.Grammar{Valued: "--run --command"},
		Model:   nix,
		Examples: `
		destroy nix develop -c kubectl --context acme-prod delete ns shop
		write nix run nixpkgs#nixos-rebuild -- switch --target-host shop-prod`,
	},
	{
		Names:    "strace ltrace",
		Grammar:  flags.Grammar{Valued: "-e -o -p -s -u"},
		Runs:     1,
		Examples: `destroy strace -o trace kubectl --context acme-prod delete ns shop`,
	},
	{Names: "sshpass", Grammar: flags.Grammar{Valued: "-p -f -d -P"}, Runs: 1, Examples: `write sshpass -f key ssh shop-prod reboot`},
	{
		Names:    "retry",
		Grammar:  flags.Grammar{Valued: "-t -d -n -s --times --delay"},
		Runs:     1,
		Examples: `destroy retry -t 3 kubectl --context acme-prod delete ns shop`,
	},
	{
		Names:    "timeout gtimeout chroot gosu su-exec taskset chrt envchain",
		Runs:     2,
		Grammar:  flags.Grammar{Letters: "fpv", Switches: "--foreground --preserve-status", Valued: "-k -s --kill-after --signal"},
		Examples: `write timeout -s KILL 5m helm --kube-context acme-prod rollback shop`,
	},
	{
		Names:    "flock",
		Grammar:  flags.Grammar{Letters: "nosux", Valued: "-w -E --timeout"},
		Runs:     2,
		Examples: `destroy flock /tmp/lock kubectl --context acme-prod delete ns shop`,
	},
	{
		Names:    "watch",
		Grammar:  flags.Grammar{Letters: "bcdegptwx", Valued: "-n --interval", StopAt: 1},
		Model:    runJoined,
		Examples: `read watch -n 5 kubectl --context acme-prod get pods`,
	},
	{
		Names:    "concurrently hyperfine",
		Grammar:  flags.Grammar{Valued: "-n -c -p -w -r --names --warmup --runs"},
		Model:    runEach,
		Examples: `destroy concurrently 'npm run lint' 'kubectl --context acme-prod delete ns shop'`,
	},
}

// arch prints the machine's kind, and on macOS runs a program as another.
func arch(c *engine.Call) {
	c.Offline()
	c.Start(c.Operands...)
}

func runJoined(c *engine.Call) {
	if c.Has("-x --exec") {
		c.Start(c.Operands...)
		return
	}
	c.Shell(strings.Join(c.Operands, " "))
}

func runEach(c *engine.Call) {
	for _, script := range c.Operands {
		if name, isScript := strings.CutPrefix(script, "npm:"); isScript {
			script = "npm run " + name
		}
		c.Shell(script)
	}
}

func entr(c *engine.Call) {
	if c.Has("-s") {
		c.Shell(c.Operand(0))
	} else {
		c.Start(c.Operands...)
	}
}

func runInput(c *engine.Call) { c.Start("sh") }

func nix(c *engine.Call) {
	switch at := slices.IndexFunc(c.Argv, func(arg string) bool { return lexicon.In("-c --command --run", arg) }); {
	case c.Operand(0) == "run" && strings.Contains(c.Operand(1), "#"): // a package's program mostly has its name
		args := c.Argv[slices.Index(c.Argv, c.Operand(1))+1:]
		c.Start(append([]string{c.Operand(1)[strings.Index(c.Operand(1), "#")+1:]}, args[slices.Index(args, "--")+1:]...)...)
	case at < 0:
	case c.Name == "nix":
		c.Start(c.Argv[at+1:]...)
	default:
		c.Shell(c.Value("--run --command"))
	}
}

func runShell(c *engine.Call) {
	if strings.HasPrefix(c.Operand(0), "+") { // +x switches an option off
		c.Start(append([]string{c.Name}, c.From(1)...)...)
		return
	}
	if c.Has("-x") {
		c.Env = c.Env.Tracing()
	}
	switch {
	case c.Has("-n"):
		c.Offline()
	case c.Has("-c"):
		c.Shell(c.Operand(0), c.From(1)...)
	case len(c.Operands) > 0 && !c.Has("-s") && c.Operand(0) != "-":
		engine.UnderRules(c, c.Operand(0), c.From(1), func() { engine.ShellFile(c, c.Operands) })
	case c.Stdin != nil:
		script := c.Stdin.Read()
		engine.Mention(c, script)
		c.Stdin = nil
		c.Shell(script, append([]string{c.Name}, c.Operands...)...)
	}
}

func sudo(c *engine.Call) {
	c.Dir = c.Path(c.Value("-D --chdir"))
	switch command := c.Set(c.Operands); {
	case c.Has("-l -v --list"), c.Has("-k -K") && len(command) == 0:
		c.Offline()
	case len(command) == 0:
		c.Start("sh")
	default:
		c.Start(command...)
	}
}

func su(c *engine.Call) {
	switch script := c.Value("-c --command"); {
	case script != "":
		c.Shell(script)
	case c.Has("-u"):
		c.Start(c.Operands...)
	default:
		c.Start("sh")
	}
}

func env(c *engine.Call) {
	words := append(parse.Words(c.Value("-S --split-string")), c.Operands...)
	if len(words) > 0 && words[0] == "-" || c.Has("-i --ignore-environment") {
		c.Env, words = nil, slices.DeleteFunc(words, func(word string) bool { return word == "-" })
	}
	for _, name := range c.All("-u --unset") {
		c.Env = c.Env.Without(name)
	}
	c.Dir = c.Path(c.Value("-C --chdir"))
	c.Offline()
	if words = c.Set(words); c.Name == "cross-env-shell" {
		c.Shell(strings.Join(words, " "))
	} else {
		c.Start(words...)
	}
}

// unseenSource follows `source` of a file that cannot be read. Those that by their name only set variables do nothing.
func unseenSource(c *engine.Call) {
	name := path.Base(c.Operand(0))
	if len(c.Operands) == 0 || parse.IsDotenvName(name) || lexicon.In("activate profile .profile .bash_profile .bashrc nvm.sh env", name) {
		c.Offline()
		return
	}
	engine.ShellFile(c, c.Argv[1:])
}
