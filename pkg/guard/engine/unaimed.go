package engine

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// weighUnaimed handles a program that changes something away from this machine, and shows nothing of where.
func (c *Call) weighUnaimed() {
	a := c.account
	if len(a.targets) > 0 || a.local || a.started || a.text || len(c.PartOf) > 0 || c.Program.Local {
		return
	}
	changes := c.isKnown() && c.Program.Capability != "" && c.Program.Capability != policy.Default && a.effect > policy.Read
	if deploys := c.saysItDeploys(); changes || deploys {
		c.on.ChangesUnmapped = true
		// Each word of an unknown program has been tried as a stage, so those aims show nothing.
		showsTarget := func(aim Aim) bool { return aim.Name != DefaultProfile && (c.isKnown() || aim.Kind != policy.NameStage) }
		if deploys && !c.Away && !slices.ContainsFunc(a.aims, showsTarget) && !NamesOtherStage(c) {
			c.touch(policy.Write, Found{Before: "deploys to a target that cannot be told, which may be "}.Targets(c.Map().Own(policy.NameStage)))
		}
	}
}

// DefaultProfile is the name of the AWS profile that is used unasked. It means another account on each machine.
const DefaultProfile = "default"

// deploysElsewhere are the tools whose `deploy` is to a local chain, a folder, a registry of packages or a site of documents.
const deploysElsewhere = "anchor brownie ape dfx rush storybook nuget dotnet lein clojure"

func (c *Call) saysItDeploys() bool {
	if c.isKnown() {
		return c.Program.Capability == policy.CapDeploy && c.account.effect > policy.Read && len(c.verb) > 0 &&
			(c.verb[0] == "deploy" || c.verb[0] == "destroy" && c.Program.ID() == "cdk")
	}
	return (c.Operand(0) == "deploy" || c.Operand(1) == "promote") && !lexicon.In(deploysElsewhere, c.Name) && !c.Has("--dry-run --dryrun --help -h --local")
}

// NamesOtherStage reports whether a call's words, a variable that picks a stage, or the task that it is part of, speak of some other place than live.
func NamesOtherStage(c *Call) bool {
	if c.isMeantForOtherStage() && !slices.ContainsFunc(c.Argv[1:], policy.LooksLive) {
		return true
	}
	var names []string
	for i, word := range c.Argv[min(1, len(c.Argv)):] {
		if stage := givenStage(c.Argv[i], word); stage != "" && !bash.HasHole(stage) && len(c.Map().Stage(stage)) == 0 &&
			!policy.LooksLive(stage) && !lexicon.In("main master mainnet primary", stage) {
			return true
		}
		if word = word[strings.IndexByte(word, '=')+1:]; strings.Contains(word, "://") {
			word, _ = policy.SplitAddress(word)
		}
		if !strings.ContainsAny(word, "{ ") {
			names = append(names, word)
		} else if c.Program.Capability == policy.CapSSH { // the command that it runs there
			names = append(names, strings.Fields(word)...)
		}
	}
	for _, value := range c.Env.Own() {
		if name := lexicon.Words(value.Name); len(name) > 0 && lexicon.In("env environment stage", name[len(name)-1]) && !IsEveryday(value) {
			names = append(names, value.Text)
		}
	}
	return !slices.ContainsFunc(names, policy.LooksLive) && slices.ContainsFunc(names, c.isNameOfOtherStage)
}

// isNameOfOtherStage minds that dev, test and local are everyday words in a path, a flag, a pod's name and a command for a machine.
func (c *Call) isNameOfOtherStage(name string) bool {
	isAmongWords := strings.HasPrefix(name, "-") || c.Program.Capability == policy.CapSSH || c.Program.Capability == policy.CapKubectl
	const plain lexicon.Set = "staging stage stg preprod uat qa sandbox"
	switch words := lexicon.Words(name); {
	case isAmongWords:
		return name != "--stage" && hasAny(words, plain) || name == "--dev" && c.Program.Capability != policy.CapSSH
	case strings.Contains(name, "/"):
		return hasAny(words, plain+" dev development") && !strings.HasPrefix(name, "/dev/")
	}
	return policy.LooksNotLive(name) || policy.HintsAtOtherStage(name)
}

// givenStage gives the stage in `--stage x`, `--env=x` or `environment=x`, or "".
func givenStage(before, word string) string {
	name, value, isJoined := strings.Cut(word, "=")
	if !isJoined && strings.HasPrefix(before, "--") {
		name, value = before, word
	}
	if lexicon.In("stage env environment envName", strings.TrimLeft(name, "-")) {
		return value
	}
	return ""
}
