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
func (c *Call) UnderRules(program string, args []string, follow func()) {
	if !c.snap.HasRules(path.Base(program)) {
		follow()
		return
	}
	slug, _ := c.Atlas().Project()
	project := c.snap.Project(slug)
	args = slices.Clone(args)
	for i := range args {
		args[i] = strings.TrimPrefix(args[i], "./")
	}
	rules := slices.DeleteFunc(c.snap.Layers(project).Rules(), func(rule policy.Rule) bool { return !rule.Covers(program, args) })
	if len(rules) == 0 {
		follow()
		return
	}
	before, seen := c.Touches, c.seen
	c.Touches, c.seen = nil, nil
	follow()
	found := c.Touches
	c.Touches, c.seen = before, seen

	for _, touch := range found {
		replaced := false
		for _, rule := range rules {
			own := touch.Project == slug && strings.EqualFold(rule.Environment, touch.Environment)
			if touch.Effect != policy.Tamper && (rule.Environment == "" || own) {
				replaced = true
				c.add(Touch{touch.Project, touch.Environment, cmp.Or(rule.Capability, touch.Capability), rule.Effect, rule.ID, touch.Route})
			}
		}
		if !replaced {
			c.add(touch)
		}
	}
	c.Action = path.Base(program)
	for _, rule := range rules {
		if rule.Environment != "" && project != nil {
			route := c.route("reaches it, by the owner's rule " + rule.ID)
			c.add(Touch{slug, rule.Environment, cmp.Or(rule.Capability, policy.Default), rule.Effect, rule.ID, route})
		}
	}
}
