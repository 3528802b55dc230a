package discover

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/policy"
)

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

// readProgram takes the target from the flags of a program, and reports whether it knows the program.
func (f *finder) readProgram(sc scope, program string, c command) bool {
	inCloud := sc
	inCloud.usual = ""
	switch program {
	case "kubectl", "helm", "helmfile", "kubectx", "skaffold", "flux", "stern", "k9s", "tilt":
		f.uses[sortKubectl] = true
		context, namespace := c.after("--context", "--kube-context", "use-context", "kubectx"), c.after("-n", "--namespace")
		if f.stageOf(namespace) == "" {
			namespace = ""
		}
		cluster := f.addContext(sc, context, namespace)
		f.addProxy(cluster, c)
		if cluster == nil && namespace != "" {
			f.addNamespace(sc, namespace)
		}
	case "ssh", "scp", "rsync", "sftp", "mosh":
		f.uses["ssh"] = true
		destination := sshDestination(program, c[1:])
		f.addSSH(sc, destination)
		f.addSSHTunnel(sc, destination, c.after("-L", "-NL", "-fNL"))
	case "psql", "pg_dump", "pg_restore", "mysql", "mysqldump", "redis-cli", "mongosh":
		kind, _, _ := strings.Cut(strings.NewReplacer("dump", "", "-", "_").Replace(program), "_")
		host := parseAddress(c.after("-h", "--host")).host
		if !isLoopback(host) {
			f.addDatabase(sc, policy.Database{Type: connection.DatabaseType(kind), Host: host, Name: c.after("-d", "--dbname", "-D", "--database")})
		}
	case "aws", "eksctl", "sam", "cdk", "eb":
		f.uses["aws"] = true
		f.addAWSProfile(inCloud, c.after("--profile"))
		f.addResource(sc, "aws", c.after("--db-instance-identifier", "--function-name", "--stack-name", "--service"))
		if slices.Contains(c, "update-kubeconfig") {
			f.uses[sortKubectl] = true
			f.useCluster(sc, "aws", c.after("--name"))
		} else {
			f.addResource(sc, "aws", c.after("--cluster"))
		}
	case "gcloud", "gsutil":
		f.uses["gcp"] = true
		f.addCloud(sc, "gcp", cmp.Or(c.after("--project"), c[min(2, len(c)):].after("project")))
		if cluster := c.after("get-credentials"); cluster != "" {
			f.uses[sortKubectl] = true
			f.useCluster(sc, "gcp", cluster)
		}
	case "az":
		f.uses["azure"] = true
		f.addResource(sc, "azure", c.after("-g", "--resource-group"))
	case "heroku", "fly", "flyctl", "gigalixir":
		app := c.after("-a", "--app")
		if f.names.sharedWord(app) != "" {
			sc.usual = cmp.Or(sc.usual, namedForProject)
		}
		f.addProxy(f.addCloud(sc, strings.TrimSuffix(program, "ctl"), app), c)
	case "supabase":
		f.addSupabase(sc, c.after("--project-ref", "--project-id"))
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
