package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

const sshPort = 22

// addAims notes the targets that the guard has found in a script, each under the tasks that led to it.
func (f *finder) addAims(outer scope, aims []engine.Aim) {
	for _, aim := range aims {
		if isIncomplete(aim.Part) {
			aim.Part = ""
		}
		if isIncomplete(aim.Name) || aim.Name == policy.Loopback {
			continue
		}
		sc := outer
		for _, step := range aim.Via {
			if outer.hint.clue != bySetting { // what a job declares holds for all that it runs
				sc = f.inBlock(sc, step)
			}
		}
		// A staging job may well run a command that is aimed at live, by a default or by mistake.
		if sc.hint.stage != Production {
			sc.hint.clue = min(sc.hint.clue, byLabel)
		}
		f.addAim(sc, aim)
	}
}

// isIncomplete reports whether part of a name comes from a variable that is unknown or not set here.
func isIncomplete(name string) bool {
	return bash.HasHole(name) || strings.Trim(name, "-_.") != name || strings.Contains(name, "..") || strings.Contains(name, "--") ||
		strings.ContainsAny(name, "${}<>")
}

func (f *finder) addAim(sc scope, aim engine.Aim) {
	switch aim.Kind {
	case policy.NameContext:
		f.addProxy(f.addAimedCluster(sc, aim), aim.Argv)
	case policy.NameCloud:
		if aim.Capability != policy.CapKubectl { // which tries each part of a context's name as an id
			f.addProxy(f.addAimedCloud(sc, aim), aim.Argv)
		}
	case policy.NameStage:
		// A tool also looks for a stage among the words of its path, where Terragrunt's "live" holds every environment.
		if flagOf(aim) != "" || aim.Name != "live" && isStageName(aim.Name) {
			f.addStage(sc, aim.Name)
		}
	case policy.NameHost, policy.NameSSHAlias:
		f.addAimedHost(sc, aim)
	default:
	}
}

func (f *finder) addAimedHost(sc scope, aim engine.Aim) {
	switch {
	case forwardTo(aim) != "":
		f.addSSHTunnel(sc, "", forwardTo(aim))
	case aim.Program == "docker" && hasAny(aim.Argv, "push", "pull", "login", "build"): // a registry
		f.addHost(sc, aim.Name)
	case aim.Capability == policy.CapSSH || aim.Kind == policy.NameSSHAlias || aim.Port == sshPort && aim.Program != "":
		f.uses["ssh"] = true
		isBuild := len(aim.Via) > 0 && engine.OnlyMakes(aim.Via[0])
		if aim.Program != "docker" && !isBuild && (aim.Effect > policy.Read || aim.Program == "ssh") {
			sc.usual = cmp.Or(sc.usual, "a script of the project logs in there, and names no other stage")
		}
		f.addSSH(sc, aim.Name)
		for _, word := range aim.Argv {
			if strings.Contains(word, ":localhost:") || strings.Contains(word, ":127.0.0.1:") {
				f.addSSHTunnel(sc, aim.Name, word)
			}
		}
	case aim.Capability == policy.CapDatabase || connection.DatabaseOnPort(aim.Port) != "":
		f.addDatabase(sc, aimedDatabase(aim))
	default:
		f.addHost(sc, aim.Name)
	}
}

// flagOf gives the flag whose value a target is, without its dashes, or "".
func flagOf(aim engine.Aim) string {
	for i, word := range aim.Argv {
		flag, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(aim.Argv) {
			value = aim.Argv[i+1]
		}
		if value == aim.Name && strings.HasPrefix(flag, "-") {
			return strings.TrimLeft(flag, "-")
		}
	}
	return ""
}

// forwardTo gives the argument, such as 15432:db.example:5432, that forwards a port to the target, or "".
func forwardTo(aim engine.Aim) string {
	for _, word := range aim.Argv {
		if near, _, found := strings.Cut(word, ":"+aim.Name+":"); found && aim.Capability == policy.CapSSH && !strings.Contains(near, " ") {
			return strings.TrimPrefix(word, "-L")
		}
	}
	return ""
}

func aimedDatabase(aim engine.Aim) policy.Database {
	db := policy.Database{Host: aim.Name, Name: aim.Part, Type: cmp.Or(connection.DatabaseOnPort(aim.Port), typeAmong(words(aim.Program)))}
	if aim.Port != connection.UsualPort(db.Type) {
		db.Port = aim.Port
	}
	return db
}

func (f *finder) addAimedCluster(sc scope, aim engine.Aim) *sighting {
	f.uses[sortKubectl] = true
	namespace := aim.Part
	if f.stageOf(namespace) == "" {
		namespace = ""
	}
	// A cloud's own tool makes up the context's name, of which the script holds only the cluster's.
	if _, isKnown := f.kube.Context(aim.Name); !isKnown && !slices.Contains(aim.Argv, aim.Name) {
		if _, cluster := splitGKE(aim.Name); cluster != "" {
			f.useCluster(sc, "gcp", cluster)
			aim.Name = ""
		} else if rest, isEKS := strings.CutPrefix(aim.Name, "arn:aws:eks:"); isEKS {
			f.useCluster(sc, "aws", strings.Split(rest, ":")[0])
			aim.Name = ""
		}
	}
	cluster := f.addContext(sc, aim.Name, namespace)
	if cluster == nil && namespace != "" {
		f.addNamespace(sc, namespace)
	}
	return cluster
}

func (f *finder) addAimedCloud(sc scope, aim engine.Aim) *sighting {
	provider, flag := aim.Part, flagOf(aim)
	f.uses[provider] = true
	f.changes[provider] = f.changes[provider] || aim.Effect > policy.Read
	f.hasOtherStage = f.hasOtherStage || isResourceName(aim.Name) && (policy.LooksNotLive(aim.Name) || policy.HintsAtOtherStage(aim.Name))
	switch {
	case aim.Possible:
		isBucket := slices.ContainsFunc(aim.Argv, func(word string) bool { return strings.Contains(word, "://"+aim.Name) })
		// A test environment's resource often has the same name as live's, in another account. Seen for both, it is neither's.
		if (isBucket || isResourceFlag(flag)) && (sc.hint.stage != "" || f.stageOf(aim.Name) != "") {
			f.addResource(sc, provider, aim.Name)
		} else if isBucket && aim.Effect > policy.Read && f.names.sharedWord(aim.Name) != "" && !policy.HintsAtOtherStage(aim.Name) {
			sc.usual = "the project uploads there, and names no other stage for it"
			f.addDeployedResource(sc, provider, aim.Name)
		} else if account := accountIn(aim.Name); account != "" {
			f.addAccount(sc, account)
		}
	case provider == "aws" && (strings.HasSuffix(flag, "profile") || !slices.Contains(aim.Argv, aim.Name) && f.isAWSProfile(aim.Name)):
		f.addAWSProfile(sc, aim.Name)
	case provider == "aws":
		f.addResource(sc, provider, aim.Name)
	case provider == "supabase":
		f.addSupabase(sc, aim.Name)
	case (provider == "gcp" || provider == "azure") && !isStageName(aim.Name) && !isVersion(aim.Name):
		return f.addCloud(sc, provider, aim.Name)
	case provider == "terraform" || provider == "pulumi": // a workspace or a stack, whose name other projects use too
		f.addStage(sc, path.Base(aim.Name))
	case !isStageName(aim.Name) && !isVersion(aim.Name):
		return f.addApp(sc, provider, aim.Name)
	}
	return nil
}

// isResourceFlag reports whether a flag of a cloud's tool is named as one that picks a resource.
func isResourceFlag(flag string) bool {
	all := words(flag)
	return len(all) > 0 && isOneOf(all[len(all)-1], "name", "identifier", "cluster", "service", "bucket", "group", "instance", "server", "g")
}
