package cloud

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// accountKeys are the names under which providers, and by custom variables, take a profile or project.
const accountKeys = "profile aws_profile project project_id gcp_project subscription_id account_id aws_account_id"

// setting is one `key = value` line of Terraform's, with the header of the block or map that it lies in.
type setting struct {
	block, key string
	value      engine.Found
}

// settingsIn reads files line by line, which is enough for the plain strings that name a target.
func settingsIn(c *engine.Call, files []string) []setting {
	var settings []setting
	for _, file := range files {
		text, _ := c.ReadFile(file)
		blocks := []string{""}
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(strings.ReplaceAll(line, " //", " #"), " #")
			parts := strings.Split(line, "{")
			for _, header := range parts[:len(parts)-1] {
				blocks = append(blocks, cmp.Or(strings.Join(strings.Fields(strings.ReplaceAll(header, `"`, "")), " "), "{"))
			}
			if key, value, assigns := strings.Cut(parts[len(parts)-1], "="); assigns {
				settings = append(settings,
					setting{blocks[len(blocks)-1], strings.TrimSpace(key), engine.FromFile(file, strings.Trim(value, " \t\n\"}"))})
			}
			blocks = blocks[:max(len(blocks)-strings.Count(line, "}"), 1)]
		}
	}
	return settings
}

// terraformVariables gives each variable's value in Terraform's order: its default, the environment, files, then -var.
func terraformVariables(c *engine.Call, configuration, given []setting) map[string]engine.Found {
	values := map[string]engine.Found{}
	for _, s := range configuration {
		if name, declares := strings.CutPrefix(s.block, "variable "); declares && s.key == "default" {
			values[name] = s.value
		}
		if name, uses := strings.CutPrefix(s.value.Text, "var."); uses && values[name].Text == "" {
			values[name] = engine.Found{}
		}
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(values)), strings.Fields(accountKeys)) {
		values[name] = engine.First(c.Variable("TF_VAR_"+name), values[name])
	}
	for _, s := range given {
		if s.block == "" { // a key inside a map is no variable of its own
			values[s.key] = s.value
		}
	}
	for _, assignment := range c.All("-var") {
		name, value, _ := strings.Cut(assignment, "=")
		values[name] = c.Given(value)
	}
	return values
}

// providerSettings finds the profile, project, context or state that the configuration and its variables name.
func providerSettings(c *engine.Call) []engine.Target {
	settings := settingsIn(c, c.Glob(toolconfig.QuoteGlob(c.Dir)+"/*.tf"))
	given := settingsIn(c,
		slices.Concat([]string{"terraform.tfvars"}, c.Glob(toolconfig.QuoteGlob(c.Dir)+"/*.auto.tfvars"), c.All("-var-file")))
	variables := terraformVariables(c, settings, given)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		settings = append(settings, setting{key: name, value: variables[name]})
	}
	for _, s := range given {
		if s.block != "" {
			settings = append(settings, setting{key: s.key, value: s.value})
		}
	}
	var targets []engine.Target
	for _, s := range append(settings, terragruntSettings(c)...) {
		if name, isVariable := strings.CutPrefix(s.value.Text, "var."); isVariable {
			s.value = variables[name]
		}
		switch {
		case lexicon.In(accountKeys, s.key):
			targets = append(targets, s.value.Targets(c.Map().Cloud("", s.value.Text))...)
		case s.key == "config_context":
			targets = append(targets, s.value.Targets(c.Map().Named(s.value.Text, policy.NameContext))...)
		case s.block == "" && lexicon.In("env environment stage", s.key):
			targets = append(targets, c.Stage(s.value)...)
		case s.block == "workspaces" && s.key == "name", strings.HasPrefix(s.block, "backend ") && lexicon.In("key prefix", s.key):
			targets = slices.Concat(targets, c.Cloud("terraform", s.value), lookup.StagesAmong(c, lexicon.Words(s.value.Text), s.value))
		}
	}
	return targets
}

// pinsProfile reports whether the AWS provider is given a profile by name, which outweighs AWS_PROFILE.
func pinsProfile(c *engine.Call) bool {
	return slices.ContainsFunc(settingsIn(c, c.Glob(toolconfig.QuoteGlob(c.Dir)+"/*.tf")), func(s setting) bool {
		return s.block == "provider aws" && s.key == "profile" && !strings.Contains(s.value.Text, ".") && len(c.Map().Live(c.Map().Cloud("aws", s.value.Text))) == 0
	})
}
