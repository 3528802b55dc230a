package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// Scripts are read line by line, not parsed: they come in make's, just's and each CI's dialect, and a guess needs only names.
var (
	// blockStart finds a make target, a function, a case label, or the word that a test compares with.
	blockStart = lazyPattern(`^([\w./-]+)[^:=\n]*:(?:\s|$)|^\s*(?:function\s+)?([\w-]+)\s*\(\)|^\s*["']?([\w|*"' -]+)\)(?:\s|$)|` +
		`^\s*(?:if|elif|ifeq)\b[^!\n]*(?:==?|,)\s*["']?([\w-]+)`)
	blockEnd  = lazyPattern(`;;\s*$|^\s*(?:fi|else|endif|esac|\})\s*$`)
	reference = lazyPattern(`\$\{\{\s*(?:env|secrets|vars)\.(\w+)\s*\}\}|\$[({](\w+)(?::?-([^}$]*))?[)}]|\$(\w+)|\{\{\s*\.?(\w+)\s*\}\}`)
	separator = lazyPattern(`&&|\|\||[|;]`)
)

func (f *finder) readScript(sc scope, text string) {
	sc.hint.clue = byLabel
	f.readCommands(f.inBlock(sc, path.Base(sc.source)), text, nil)
}

// inBlock narrows a scope to a target, job or script.
func (f *finder) inBlock(sc scope, label string) scope {
	parts := words(label)
	if hasAny(parts, "to", "from", "pull", "sync") && !hasAny(parts, "deploy") {
		sc.hint = hint{} // it touches two environments, and which is which cannot be told
		return sc
	}
	if hasAny(parts, "deploy", "ship", "rollout") {
		sc.usual = onlyDeployTarget
	}
	return f.under(sc, label, byLabel)
}

// readCommands reads shell text, in which earlier settings are variables.
func (f *finder) readCommands(file scope, text string, inherited []setting) {
	variables := map[string]string{}
	for _, s := range inherited[max(len(inherited)-200, 0):] {
		variables[s.name] = s.value
	}
	outer, sc := file, file
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if isComment(line) {
			continue
		}
		if match := blockStart().FindStringSubmatch(line); match != nil && match[1]+match[2] != "" {
			outer = f.inBlock(file, match[1]+match[2])
			sc = outer
		} else if match != nil {
			sc = f.inBlock(outer, match[3]+match[4])
		}
		expanded := reference().ReplaceAllStringFunc(line, func(written string) string {
			match := reference().FindStringSubmatch(written)
			name := match[1] + match[2] + match[4] + match[5]
			f.addSecretVariable(sc, name, variables[name])
			if value := cmp.Or(variables[name], match[3]); value != "" && len(value) < 500 {
				return value
			}
			return "$" + name
		})
		for _, command := range separator().Split(expanded, -1) {
			f.readCommand(sc, command, variables)
		}
		if blockEnd().MatchString(line) {
			sc = outer
		}
	}
}

// command is the words of one simple command, from the program on.
type command []string

// after gives the word that follows one of some flags or words, or "".
func (c command) after(names ...string) string {
	for i, word := range c {
		if name, value, joined := strings.Cut(word, "="); joined && slices.Contains(names, name) {
			return value
		} else if slices.Contains(names, word) && i+1 < len(c) {
			return c[i+1]
		}
	}
	return ""
}

func (f *finder) readCommand(sc scope, text string, variables map[string]string) {
	all := command(strings.Fields(strings.NewReplacer(`"`, "", "'", "", "`", " ", "$(", " ", ")", " ").Replace(text)))
	if len(all) == 0 || isOneOf(strings.TrimLeft(all[0], "@-"), "echo", "printf") {
		return
	}
	settings := slices.DeleteFunc(f.assignments(sc, text), func(s setting) bool {
		return strings.Contains(text, "-"+s.name) || !strings.Contains(text, "=") || strings.Contains(text, s.name+":")
	})
	for _, s := range settings {
		variables[s.name] = s.value
		if isOneOf(s.name, "RAILS_ENV", "APP_ENV", "MIX_ENV", "TF_WORKSPACE", "STAGE") {
			f.addStage(sc, s.value)
		}
	}
	f.readSettings(settings)
	for _, url := range urlInText().FindAllString(text, -1) {
		if !slices.ContainsFunc(settings, func(s setting) bool { return strings.Contains(s.value, url) }) {
			f.addAddress(sc, strings.TrimRight(url, ").,"), policy.Secret{})
		}
	}
	f.usePGService(sc, all.after("service"))
	for i, word := range all {
		if f.readProgram(sc, path.Base(strings.TrimLeft(word, "@-")), all[i:]) {
			return
		}
	}
}

// readProgram takes the target from the flags of a program, and reports whether it knows the program.
func (f *finder) readProgram(sc scope, program string, c command) bool {
	inCloud := sc
	inCloud.usual = ""
	switch program {
	case "kubectl", "helm", "helmfile", "kubectx", "skaffold", "flux", "stern", "k9s", "tilt":
		f.uses[sortKubectl] = true
		context, namespace := c.after("--context", "--kube-context", "use-context", "kubectx"), c.after("-n", "--namespace")
		if f.stageOf(namespace) == "" {
			f.addContext(sc, context, "")
		} else if f.addContext(sc, context, namespace); !plainName().MatchString(context) {
			f.addNamespace(sc, namespace)
		}
	case "ssh", "scp", "rsync", "sftp", "mosh":
		f.uses["ssh"] = true
		f.addSSH(sc, sshDestination(program, c[1:]))
	case "psql", "pg_dump", "pg_restore", "mysql", "mysqldump", "redis-cli", "mongosh":
		kind, _, _ := strings.Cut(strings.NewReplacer("dump", "", "-", "_").Replace(program), "_")
		host := parseAddress(c.after("-h", "--host")).host
		if !isLoopback(host) {
			f.addDatabase(sc, policy.Database{Type: databaseType(kind), Host: host, Name: c.after("-d", "--dbname", "-D", "--database")})
		}
	case "aws", "eksctl", "sam", "cdk", "eb":
		f.uses["aws"] = true
		f.addAWSProfile(inCloud, c.after("--profile"))
		f.addResource(sc, "aws", c.after("--db-instance-identifier", "--function-name", "--stack-name", "--service"))
		if slices.Contains(c, "update-kubeconfig") {
			f.useCluster(sc, "aws", c.after("--name"))
		} else {
			f.addResource(sc, "aws", c.after("--cluster"))
		}
	case "gcloud", "gsutil":
		f.uses["gcp"] = true
		f.addCloud(sc, "gcp", cmp.Or(c.after("--project"), c[min(2, len(c)):].after("project")))
		if cluster := c.after("get-credentials"); cluster != "" {
			f.useCluster(sc, "gcp", cluster)
		}
	case "az":
		f.uses["azure"] = true
		f.addResource(sc, "azure", c.after("-g", "--resource-group"))
	case "heroku", "fly", "flyctl":
		f.addCloud(sc, strings.TrimSuffix(program, "ctl"), c.after("-a", "--app"))
	case "supabase":
		f.addDatabase(sc, policy.Database{Type: "postgres", Host: "db." + c.after("--project-ref", "--project-id") + ".supabase.co"})
	case "terraform", "tofu", "pulumi", "serverless", "sls", "sst", "wrangler", "kamal", "cap":
		f.addStage(sc, c.after("select", "--stage", "--stack", "-s", "--env", "-d", "cap"))
	default:
		return false
	}
	return true
}

func sshDestination(program string, args []string) string {
	for i := 0; i < len(args); i++ {
		before, _, remote := strings.Cut(args[i], ":")
		switch {
		case program == "scp" || program == "rsync":
			if remote && !strings.ContainsAny(before, "/=") {
				return before
			}
		case len(args[i]) == 2 && args[i][0] == '-' && strings.ContainsRune("BbcDEeFIiJLlmOoPpRSWw", rune(args[i][1])):
			i++
		case args[i][0] != '-':
			return before
		}
	}
	return ""
}
