package engine

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// No map is whole. Where a task or script says that it works on a live stage, as deploy:prod does,
// a change that it makes to a place on no map is taken to be a change to that stage.

// purpose is how a task or script was called.
type purpose struct {
	// name is the script's or the tasks', and args what they are given.
	name string
	args []string
}

// The words by which a name tells what something is for.
const (
	shippingWords lexicon.Set = `deploy redeploy release promote rollback ship rollout migrate provision publish upload purge invalidate
		seed backfill destroy teardown`
	makingWords lexicon.Set = `build compile bundle package lint format fmt check typecheck render generate gen codegen validate test tests
		analyze analyse`
	// These take from the stage that they name, and so change some other place.
	takingWords lexicon.Set = "from pull fetch download dump backup snapshot export clone copy mirror anonymize anonymise sanitize"
)

// WithPurpose follows what a task or script runs, given its name and arguments.
func WithPurpose(c *Call, name string, args []string, follow func()) {
	t := c.on.Trace
	t.purposes = append(t.purposes, purpose{name, args})
	defer func() { t.purposes = t.purposes[:len(t.purposes)-1] }()
	follow()
}

func hasAny(words []string, set lexicon.Set) bool { return slices.ContainsFunc(words, set.Has) }

// OnlyMakes reports whether a name is that of a build, a check or a generator.
func OnlyMakes(name string) bool {
	words := lexicon.Words(name)
	isTool := func(word string) bool {
		return strings.HasSuffix(word, "gen") || strings.HasSuffix(word, "lint") || strings.HasSuffix(word, "fmt") ||
			makingWords.Has(strings.TrimSuffix(word, "er")) || word == "generator"
	}
	return (hasAny(words, makingWords) || slices.ContainsFunc(words, isTool)) && !hasAny(words, shippingWords)
}

// SaysItShips reports whether a name is that of a deployment, a release, a migration or a purge.
func SaysItShips(name string) bool {
	return hasAny(lexicon.Words(name), shippingWords) && SaysItChanges(name)
}

// SaysItChanges reports whether a name holds a verb that changes something, and is no build's.
func SaysItChanges(name string) bool {
	words := lexicon.Words(name)
	effect := lexicon.NamedEffect(name)
	return (hasAny(words, shippingWords) && effect != policy.Read || effect == policy.Write || effect == policy.Destroy) && !OnlyMakes(name)
}

// isPartOfBuild reports whether the task or script that starts the program only builds, checks or generates.
func (c *Call) isPartOfBuild() bool {
	purposes := c.on.purposes
	return len(purposes) > 0 && OnlyMakes(purposes[len(purposes)-1].name)
}

// IsForBuild reports whether a script of the project's only builds, checks or generates, by its name or that of the task which starts it.
func IsForBuild(c *Call, name string) bool {
	return OnlyMakes(name) || c.isPartOfBuild() && !SaysItChanges(name)
}

func (c *Call) isPartOfTests() bool {
	purposes := c.on.purposes
	return len(purposes) > 0 && hasAny(lexicon.Words(purposes[len(purposes)-1].name), "test tests")
}

// IsStageVariable reports whether a variable's name says that it picks a stage, whatever its prefix.
// A framework's mode does not: production is also the mode of a local build, and of staging.
func IsStageVariable(name string) bool {
	const modes lexicon.Set = "NODE_ENV BABEL_ENV RAILS_ENV RACK_ENV MIX_ENV FLASK_ENV JEKYLL_ENV HUGO_ENV HUGO_ENVIRONMENT ELEVENTY_ENV"
	name = strings.TrimSuffix(strings.ToUpper(name), "_NAME")
	return lexicon.In("ENV ENVIRONMENT STAGE TARGET TIER STACK DEPLOYMENT", name[strings.LastIndexByte(name, '_')+1:]) && !modes.Has(name)
}

// stageWords gives the words that may name a stage: any of the name's, and an argument as a whole.
func (p purpose) stageWords() []string {
	words := lexicon.Words(p.name)
	for i, word := range words {
		if i > 0 && lexicon.In("non not no pre", words[i-1]) {
			words[i] = "non" + word
		}
	}
	for i, arg := range p.args {
		key, value, assigns := strings.Cut(arg, "=")
		switch isMode := lexicon.In("--mode --configuration", key) || i > 0 && lexicon.In("--mode --configuration", p.args[i-1]); {
		case isMode:
		case !assigns:
			words = append(words, strings.TrimPrefix(arg, "--"))
		case IsStageVariable(strings.ReplaceAll(key, "-", "_")):
			words = append(words, value)
		}
	}
	return words
}

// stagesAmong gives the stages that some words name, and whether they name any place at all.
func (c *Call) stagesAmong(words []string, how Found) (targets []Target, namesOne bool) {
	for _, word := range words {
		names := c.Map().Stage(word)
		if len(names) == 0 && lexicon.In("prod prd production live", word) {
			names = append(c.Map().Stage("production"), c.Map().Stage("prod")...)
			names = names[:min(len(names), 1)]
		}
		if policy.LooksNotLive(word) && len(lexicon.Words(word)) == 1 && !lexicon.In("test stage", word) {
			return nil, true
		}
		if word != "test" {
			targets = append(targets, how.Targets(names)...)
		}
	}
	return targets, len(targets) > 0
}

// IntendedStage gives the stage that a program of the project's own is meant for, by its name, its arguments and what has started it.
func IntendedStage(c *Call, name string, args []string) (targets []Target) {
	WithPurpose(c, name, args, func() { targets = c.intendedStage() })
	return targets
}

// intendedStage gives the stage that the nearest task or script to name one is for, or else that of a variable set for the program.
func (c *Call) intendedStage() []Target {
	for _, p := range slices.Backward(c.on.purposes) {
		words := lexicon.Words(p.name)
		if OnlyMakes(p.name) || hasAny(words, takingWords) && !hasAny(words, shippingWords) {
			return nil
		}
		if targets, namesOne := c.stagesAmong(p.stageWords(), Found{Before: "is run for the stage "}); namesOne {
			return targets
		}
	}
	for _, value := range c.Env.Own() {
		if value.Origin.Kind == bash.Assigned && IsStageVariable(value.Name) {
			how := fromVariable("is given ", value)
			how.Before += "the stage "
			if targets, namesOne := c.stagesAmong([]string{value.Text}, how); namesOne {
				return targets
			}
		}
	}
	return nil
}

// isMeantForOtherStage reports whether the tasks and scripts around a program name a stage that is not live, and none that is.
func (c *Call) isMeantForOtherStage() bool {
	var words []string
	for _, p := range c.on.purposes {
		words = append(words, p.stageWords()...)
	}
	isOther := func(word string) bool { return lexicon.In("staging stg preprod uat qa sandbox dev development", word) }
	return slices.ContainsFunc(words, isOther) && !slices.ContainsFunc(words, policy.LooksLive) && !hasAny(words, takingWords+" promote swap sync to")
}

// stageOfPlainDeploy gives live for a program in a task that is called a deploy and names no stage, since that is where those go.
func (c *Call) stageOfPlainDeploy() []Target {
	deploys := func(p purpose) bool {
		return hasAny(lexicon.Words(p.name), "deploy redeploy rollback ship") && !OnlyMakes(p.name)
	}
	if c.Away || !slices.ContainsFunc(c.on.purposes, deploys) || NamesOtherStage(c) {
		return nil
	}
	return Found{Before: "is part of a deploy that names no stage, and so may change "}.Targets(c.Map().OwnLive())
}

// actsOnUnmappedPlace reports whether the program works on some other machine or service, of which nothing says whose it is.
func (c *Call) actsOnUnmappedPlace() bool {
	a := c.account
	if len(a.targets) > 0 || a.local || len(c.PartOf) > 0 {
		return false
	}
	isAway := false
	for _, aim := range a.aims {
		isHere := aim.Name == policy.Loopback || aim.Kind == policy.NameContext && IsLocalCluster(aim.Name)
		if aim.Mapped || isHere || policy.LooksNotLive(aim.Name) || policy.LooksNotLive(aim.Part) {
			return false
		}
		isAway = isAway || aim.Kind == policy.NameCloud || aim.Kind == policy.NameContext || aim.Kind == policy.NameSSHAlias ||
			aim.Kind == policy.NameHost && (strings.Contains(aim.Name, ".") || c.Program.Capability == policy.CapSSH)
	}
	if lexicon.In("git gh glab jj", c.Program.ID()) { // most of what they change is this checkout
		return len(c.verb) > 0 && c.verb[0] == "push"
	}
	return isAway || c.Program.Capability == policy.CapDeploy || c.Program.Capability == policy.CapKubectl
}

// reachIntendedStage reports a change that has met no environment as one to the stage which it is meant for.
func (c *Call) reachIntendedStage() {
	a, effect := c.account, c.account.effect
	isChange := effect > policy.Read && !a.started && c.actsOnUnmappedPlace()
	if !c.isKnown() && !a.text && !a.started && !a.isResolved() && len(c.PartOf) == 0 {
		isChange, effect = c.unknownToolShips(), policy.Unknown
	}
	if isChange {
		targets := c.intendedStage()
		if len(targets) == 0 && effect != policy.Unknown && c.Program.Capability != policy.Default && !lexicon.In("git gh docker", c.Program.ID()) {
			targets = c.stageOfPlainDeploy()
		}
		if len(targets) > 0 {
			c.Reach(effect, targets)
		}
	}
}

// unknownToolShips reports whether the first words of a program that is not known send something away.
// Verbs such as add, copy and install are as often about files here.
func (c *Call) unknownToolShips() bool {
	name := path.Base(c.Name) + " " + strings.Join(slices.DeleteFunc(slices.Clone(c.Operands[:min(len(c.Operands), 3)]), isPathLike), " ")
	words := lexicon.Words(name)
	return (hasAny(words, shippingWords) || hasAny(words, "put push apply scale")) && SaysItChanges(name) && !c.Has("--help --dry-run")
}

func isPathLike(word string) bool { return strings.ContainsAny(word, "/. ") }
