package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// UnderRules follows a program, and then applies the owner's rules that cover it. The owner's word on the effect
// replaces the analysis: for the rule's own environment or, where it names none, for all that the program reaches.
func UnderRules(c *Call, program string, args []string, follow func()) {
	if !c.on.snap.HasRules(path.Base(program)) {
		follow()
		return
	}
	slug, _ := c.Map().Project()
	project := c.on.snap.Project(slug)
	args = slices.Clone(args)
	for i := range args {
		args[i] = strings.TrimPrefix(args[i], "./")
	}
	rules := slices.DeleteFunc(c.on.snap.Layers(project).Rules(), func(rule policy.Rule) bool { return !rule.Covers(program, args) })
	if len(rules) == 0 {
		follow()
		return
	}
	for _, touch := range Capture(c, follow) {
		replaced := false
		for _, rule := range rules {
			own := touch.Project == slug && strings.EqualFold(rule.Environment, touch.Environment)
			if touch.Effect != policy.Tamper && (rule.Environment == "" || own) {
				replaced = replaced || rule.Effect != policy.NoEffect
				ruled := touch
				ruled.Capability = cmp.Or(rule.Capability, touch.Capability)
				c.addRuled(ruled, &rule)
			}
		}
		if !replaced {
			c.on.add(touch)
		}
	}
	c.Action = path.Base(program)
	for _, rule := range rules {
		if rule.Environment != "" && project != nil {
			route := c.route("reaches it, by the owner's rule " + rule.ID)
			c.addRuled(Touch{Project: slug, Environment: rule.Environment, Capability: cmp.Or(rule.Capability, policy.Default), Route: route}, &rule)
		}
	}
}

func (c *Call) addRuled(touch Touch, rule *policy.Rule) {
	touch.Rule, touch.Effect = rule.ID, max(rule.Effect, policy.Read)
	c.on.add(touch)
	if rule.Reveals {
		touch.Effect = policy.Read
		c.account.revealed += c.on.keep(secret{touches: c.on.onLive([]Touch{touch})})
	}
}
