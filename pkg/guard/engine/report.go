package engine

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// SetAction names the call by the words of its verb.
func (c *Call) SetAction(words ...string) {
	c.verb = words
	if len(words) > 0 && len(c.on.verbs) < maxShownWords {
		c.on.verbs = append(c.on.verbs, spokenVerb{words, c.Argv})
	}
	c.Action = strings.TrimSpace(c.Name + " " + strings.Join(words, " "))
}

// Reach reports an effect on targets. With none, it falls on the machine that the program runs on.
func (c *Call) Reach(effect policy.Effect, targets []Target) {
	c.account.reached(effect, targets)
	c.touch(effect, targets)
}

// Offline reports that the program connects to nothing and changes nothing, unless the model goes on to report more.
func (c *Call) Offline() {
	c.account.reported, c.account.offline = true, true
	c.touch(policy.Read, nil)
}

// Prints reports that the program only prints a text.
func (c *Call) Prints(text string) {
	c.Offline()
	c.Out = bash.Text(text)
}

// LocalEffect reports that the program connects to nothing. It may still write where it runs, unless its verb only shows something.
func (c *Call) LocalEffect() {
	c.Offline()
	const showing = "help lint template routes about env heads version list ls show status history check validate search info view"
	shows := slices.ContainsFunc(lexicon.Words(strings.Join(c.verb, " ")+" "+c.Operand(len(c.verb))), lexicon.Set(showing).Has)
	if len(c.Operands) > 0 && !shows {
		c.touch(policy.Write, nil)
	}
}

// TakesText reports that a live name in the arguments which the model has not used as a target is only text.
func (c *Call) TakesText() { c.account.text = true }

// StaysHere reports that the program's target is this machine, where no value says so.
func (c *Call) StaysHere() { c.account.local = true }

func (c *Call) touch(effect policy.Effect, targets []Target) {
	if len(targets) == 0 && len(c.PartOf) == 0 {
		return
	}
	rule := cmp.Or(c.Program.ID(), "program")
	for _, word := range c.verb {
		if c.on.shown(word) == word && word != "" {
			rule += "." + strings.ToLower(word)
		}
	}
	c.record(rule, c.Program.Capability, effect, targets)
}

func (c *Call) record(rule string, capability policy.Capability, effect policy.Effect, targets []Target) {
	if effect == policy.NoEffect {
		return
	}
	note := func(target Target, capability policy.Capability) {
		touch := Touch{
			Project: target.Project, Environment: target.Environment, Capability: capability,
			Effect: effect, Rule: rule, Route: c.route(target.How),
		}
		if effect > policy.Read && len(c.on.Touches) < maxStatements {
			touch.Statement = c.innerStatement()
		}
		if target.isPresumed() {
			touch.Unmapped = target.Identifier
		}
		c.on.add(touch)
	}
	elsewhere := false
	for _, target := range c.withinShared(targets) {
		note(target, cmp.Or(capability, target.Capability))
		c.on.mention(target.Name) // what the program prints may aim a later one
		elsewhere = elsewhere || target.Kind != policy.NameStage && !target.isPresumed()
	}
	if elsewhere {
		return
	}
	for _, target := range c.PartOf {
		// A statement sent through ssh uses both capabilities, and so takes the stricter level.
		note(target, c.on.capability)
		if capability != "" && capability != policy.Default {
			note(target, capability)
		}
	}
}

// Using gives the call with another capability than its row's.
func (c *Call) Using(capability policy.Capability) *Call {
	other, program := *c, *c.Program
	program.Capability, other.Program = capability, &program
	return &other
}

// Select reports a selection that holds for the rest of the command, such as a kube context.
func (c *Call) Select(what string, to Found) {
	if !c.on.tentative || c.Selected(what).Text == "" {
		remember(&c.on.selections, what, to)
	}
}

// Tunnel reports that a local port leads to targets for the rest of the command.
func (c *Call) Tunnel(port int, targets []Target) {
	if len(targets) > 0 && !c.on.remote {
		targets = slices.Clone(targets)
		for i := range targets {
			targets[i].How = "would run on " + targets[i].Name.Name + ", through the tunnel that " + c.Name + " opens"
		}
		remember(&c.on.tunnels, port, targets)
	}
}

// OnForge reports a change to a repository on GitHub or its like.
func (c *Call) OnForge(repository, kind string) {
	if bash.HasHole(repository) || !strings.Contains(repository, "/") {
		repository = ""
	}
	if action := (ForgeAction{repository, kind, c.Action}); !c.on.tentative && !slices.Contains(c.on.Forge, action) {
		c.on.Forge = append(c.on.Forge, action)
	}
}
