package config

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// CheckPolicy tidies the global policy in place and returns Problems if it cannot be put in force.
func CheckPolicy(p *policy.Policy) error {
	var ps Problems
	ps.checkTexts(p, ps.scanner("", p, policy.Policy{}, nil))
	if len(ps) == 0 {
		ps.checkPolicy("", p)
	}
	return ps.err()
}

// scanner checks a policy's patterns, and gives the secret scanner that holds with that policy over the global one.
func (ps *Problems) scanner(path string, own *policy.Policy, global policy.Policy, before *policy.Project) *secrets.Scanner {
	checkPattern := func(field, pattern string) {
		if compiled, err := regexp.Compile(pattern); err != nil {
			ps.add(join(path, field), "is not a regular expression in RE2 syntax; look for an unclosed bracket or a look-ahead")
		} else if compiled.MatchString("") {
			ps.add(join(path, field), "matches empty text, and so everything; make it narrower")
		}
	}
	for i, detector := range own.Secrets.Detectors {
		checkPattern(item("secrets.detector", i)+".pattern", strings.TrimSpace(detector.Pattern))
	}
	for i, excuse := range own.Secrets.Excuse {
		checkPattern(item("secrets.excuse", i), strings.TrimSpace(excuse))
	}
	scanner, err := secrets.New(policy.Layers{Global: global, Project: *own}.Secrets())
	unchanged := before != nil && slices.Equal(before.Policy.Secrets.Disable, own.Secrets.Disable)
	if err != nil && len(*ps) == 0 && !unchanged { // a global detector that the project had disabled may be gone
		ps.add(join(path, "secrets"), "%s", builtInScanner().Mask(err.Error()))
	}
	return scanner
}

func (ps *Problems) checkPolicy(path string, p *policy.Policy) {
	checkChoice(ps, join(path, "guard.mode"), "mode", &p.Guard.Mode, policy.Modes)
	ps.checkTeamKeys(path, p)
	for kind, levels := range p.Levels {
		if !slices.Contains(policy.Kinds, kind) {
			ps.add(join(path, "levels"), "has an unknown kind; %s", Suggest(string(kind), policy.Kinds))
		} else if p.Levels[kind] = ps.checkLevels(join(path, "levels."+string(kind)), levels); p.Levels[kind] == nil {
			delete(p.Levels, kind)
		}
	}
	if len(p.Levels) == 0 {
		p.Levels = nil
	}
	for i, id := range p.Guard.DisableRules {
		ps.checkName(item(join(path, "guard.disable_rules"), i), id)
	}
	seen := map[string]bool{}
	checkID := func(field, what, id string) {
		ps.checkName(field+".id", id)
		if seen[what+id] && id != "" {
			ps.add(field+".id", "there is already a %s with the id %q; rename one", what, id)
		}
		seen[what+id] = true
	}
	for i := range p.Rules {
		field := item(join(path, "rule"), i)
		checkID(field, "rule", p.Rules[i].ID)
		ps.checkRule(field, &p.Rules[i])
	}
	for i, detector := range p.Secrets.Detectors {
		checkID(item(join(path, "secrets.detector"), i), "detector", detector.ID)
	}
	dropEmpty(reflect.ValueOf(p).Elem())
}

func (ps *Problems) checkRule(path string, rule *policy.Rule) {
	before := len(*ps)
	if rule.Program == "" && rule.Pattern == "" {
		ps.add(path+".program", `is missing; give a program, or a pattern such as "shopctl wipe *"`)
	} else if strings.ContainsAny(rule.Program, " \t") {
		ps.add(path+".program", "must be one word; put the words that follow it in pattern")
	}
	if rule.Effect < policy.Read && !rule.Reveals || rule.Effect > policy.Destroy {
		ps.add(path+".effect", "is missing or is not an effect; %s", Suggest("", policy.EffectNames[policy.Read:policy.Tamper]))
	}
	checkChoice(ps, path+".capability", "capability", &rule.Capability, LevelKeys())
	if len(*ps) == before {
		if err := guard.CheckExamples(*rule); err != nil {
			ps.add(path, "%v", err)
		}
	}
}
