package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Words gives the words of names such as deploy-prod and "Deploy (production)", in lower case.
func Words(names ...string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(names, " ")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
}

// sideshows are what a pipeline deploys besides the project's own environments.
const sideshows = "docs doc documentation mkdocs storybook chromatic coverage preview review maven mvn gradle sonatype npm pypi"

// shippingActions are the words in the name of an action that changes a server or a platform.
const shippingActions = "deploy deployer ssh scp rsync sftp ftp wrangler dokku caprover coolify dokploy beanstalk sync cd"

// Deploys reports whether an action of another repository changes what it is aimed at, going by its name.
func (s Step) Deploys() bool {
	owner, name, _ := strings.Cut(s.Uses, "/")
	words := Words(cmp.Or(name, owner))
	appliesCode := hasAny(words, "terraform tofu terragrunt pulumi helm kubectl kustomize") && hasAny(words, "apply up upgrade")
	return (hasAny(words, shippingActions) || appliesCode || owner == "deployphp") &&
		!hasAny(words, sideshows+" setup install agent key label labels repo file fork status")
}

// deployCommands are runs of words in a script that roll something out.
const deployCommands = `kubectl apply|kubectl set|kubectl rollout restart|helm upgrade|terraform apply|tofu apply|terragrunt apply|pulumi up|` +
	`update service|update function|app sync|git push heroku|git push dokku|railway up|ansible playbook|up d|s3 sync|ssh|scp|deploy`

// isSideshow reports whether a job is named as one that publishes documents, a package or a preview.
func (j Job) isSideshow() bool {
	if slices.ContainsFunc(j.Steps, func(s Step) bool { return strings.Contains(s.Uses, "pages") }) {
		const manuals = sideshows + " sphinx typedoc rustdoc javadoc doxygen dokka mdbook helm report benchmark"
		isSite := hasAny(Words(j.Labels...), "site website web blog app frontend prod production") || j.runsAnyOf("build hugo") && !j.runsAnyOf(manuals)
		return hasAny(Words(j.Labels...), sideshows) || !isSite
	}
	return hasAny(Words(append([]string{j.Environment}, j.Labels[max(len(j.Labels)-2, 0):]...)...), sideshows)
}

func (j Job) runsAnyOf(list string) bool {
	return slices.ContainsFunc(j.Steps, func(s Step) bool {
		return hasAny(slices.DeleteFunc(Words(s.Name, s.Run, s.Input("path", "folder", "publish_dir")), func(word string) bool { return word == "npm" }), list)
	})
}

// Deploys reports whether a job looks like one that rolls something out, wherever that may be.
// A script counts only in a job that is called a deploy, since tests apply manifests and run migrations too.
func (j Job) Deploys() bool {
	if j.isSideshow() {
		return false
	}
	if j.isNamedForDeploying() || j.callsDeployHook() {
		return true
	}
	isCalledDeploy := j.Environment != "" || hasAny(Words(j.Labels...), "deploy deployment deploys ship rollout cd release promote")
	return slices.ContainsFunc(j.Steps, func(step Step) bool {
		if hasAny(Words(step.Name), sideshows) {
			return false
		}
		saysSo := strings.HasPrefix(strings.ToLower(step.Name), "deploy") && step.Run != "" && !strings.HasPrefix(step.Run, "echo") &&
			!hasAny(Words(step.Name), "deployment deployments summary")
		return step.Deploys() || !j.onlyTests() && (saysSo || (isCalledDeploy || hasAny(Words(step.Name), "deploy")) && rollsOut(step.Run))
	})
}

// isNamedForDeploying goes by the job's own key, for one whose steps hand the work to some other repository or service.
func (j Job) isNamedForDeploying() bool {
	words := Words(j.ID)
	return hasAny(words, "deploy promote") && (j.HandsOver() || hasAny(words, "prod production")) &&
		!hasAny(words, "check test tests notify comment summary status build pre gate should plan validate prepare verify")
}

// callsDeployHook reports whether a job sends a request to an address that it keeps in a secret such as DEPLOY_WEBHOOK_URL.
// A chat's webhook is often named for deploys too, since it announces them.
func (j Job) callsDeployHook() bool {
	return slices.ContainsFunc(j.Secrets, func(secret string) bool {
		words := Words(secret)
		return hasAny(words, "hook webhook trigger") && hasAny(words, "deploy redeploy deployment coolify dokploy portainer watchtower") &&
			!hasAny(words, sideshows+" slack discord teams telegram mattermost chat notify notification notifications alert alerts")
	}) && slices.ContainsFunc(j.Steps, func(s Step) bool {
		return hasAny(Words(s.Run), "curl wget") && !hasAny(Words(s.Name, j.ID), "notify announce slack discord")
	})
}

// HandsOver reports whether a job is the workflow of another repository, which cannot be read here.
func (j Job) HandsOver() bool {
	return slices.ContainsFunc(j.Steps, func(s Step) bool { return strings.Contains(s.Uses, "/.github/workflows/") })
}

// HoldsKeysToData reports whether a job is given a secret that opens a database or a machine.
func (j Job) HoldsKeysToData() bool {
	return hasAny(Words(j.Secrets...), "database db postgres mysql mongo mongodb supabase kubeconfig firebase")
}

// OnlyLooks reports whether a job is named as one that plans or checks. Such a job declares an environment to get at its secrets.
func (j Job) OnlyLooks() bool {
	words := Words(j.ID)
	return hasAny(words, "plan validate diff drift lint check smoke test tests e2e scan list show status report backup dump") &&
		!hasAny(words, "deploy apply migrate release restore") && !j.Deploys()
}

// HasNoWayIn reports whether a job is a check that is given no secret and no environment, and so cannot sign in anywhere.
func (j Job) HasNoWayIn() bool {
	return j.IsHosted && len(j.Secrets) == 0 && j.Environment == "" && j.OnlyLooks()
}

// IsChore reports whether a job is named neither as a check nor as a build.
func (j Job) IsChore() bool {
	return !j.OnlyLooks() && !j.isSideshow() && !hasAny(Words(j.ID), "build compile image docker package bundle")
}

func (j Job) onlyTests() bool {
	words := Words(j.ID)
	return hasAny(words, "test tests e2e lint check integration") && !hasAny(words, "deploy")
}

func rollsOut(script string) bool { return len(DeployLines(script)) > 0 }

// DeployLines gives the lines of a script that roll something out.
func DeployLines(script string) (lines []string) {
	script = strings.ReplaceAll(script, "\\\n", " ")
	for line := range strings.Lines(script) {
		words := Words(line)
		if len(words) == 0 || strings.HasPrefix(strings.TrimSpace(line), "#") || words[0] == "echo" ||
			hasAny(words, "docs mkdocs pages mike mvn mvnw dry keyscan keygen agent mkdir chmod") {
			continue
		}
		for command := range strings.SplitSeq(deployCommands, "|") {
			if strings.Contains(" "+strings.Join(words, " ")+" ", " "+command+" ") {
				lines = append(lines, line)
				break
			}
		}
	}
	return lines
}
