package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

func terraform(c *call) {
	c.Dir = c.Path(c.Value("-chdir -working-dir -terragrunt-working-dir"))
	if lexicon.In("run-all run", c.Operand(0)) {
		wrapping := func(arg string) bool { return arg == c.Operand(0) || arg == "--" }
		c.Args = c.Parse(c.Program.Grammar, slices.DeleteFunc(slices.Clone(c.Argv[1:]), wrapping))
	}
	c.Flags = append(c.Parse(c.Program.Grammar, parse.Words(c.Env.Get("TF_CLI_ARGS")+" "+c.Env.Get("TF_CLI_ARGS_"+c.Operand(0)))).Flags, c.Flags...)
	effect, selection := c.Verb(), "terraform workspace in "+c.Dir
	switch verb := c.Operand(0); {
	case verb == "workspace" && lexicon.In("select new", c.Operand(1)):
		c.Select(selection, found{Text: c.Operand(2), After: ", the workspace selected earlier in the command"})
	case verb == "workspace" && effect == destroy:
		c.Reach(effect, c.Stage(c.Given(c.Operand(2))))
		return
	case verb == "init" && c.Has("-backend-config"):
		c.Select("terraform backend in "+c.Dir, found{Text: strings.Join(c.All("-backend-config"), "\n")})
	case verb == "plan" && c.Has("-out"):
		c.Select("terraform plan "+c.Path(c.Value("-out")), found{Text: strings.Join(c.Argv[1:], "\n")})
	case verb == "apply" && c.Operand(1) != "": // a saved plan carries the flags that it was made with
		planned := c.Parse(c.Program.Grammar, strings.Split(c.Selected("terraform plan "+c.Path(c.Operand(1))).Text, "\n"))
		c.Flags = append(c.Flags, planned.Flags...)
		effect = c.Verb()
	}
	if effect == offline {
		c.LocalEffect()
	} else {
		c.Reach(effect, terraformTargets(c, selection))
	}
}

func terraformTargets(c *call, selection string) []target {
	file := c.Path(cmp.Or(c.Env.Get("TF_DATA_DIR"), ".terraform") + "/environment")
	text, _ := c.ReadFile(file)
	workspace := engine.First(c.Variable("TF_WORKSPACE"), c.Selected(selection),
		found{Text: strings.TrimSpace(text), After: ", the selected workspace"})
	targets := slices.Concat(c.Stage(workspace), c.Cloud("terraform", workspace), stageInSettings(c))
	for _, name := range append(c.All("-var-file -state"), strings.Split(c.Selected("terraform backend in "+c.Dir).Text, "\n")...) {
		targets = append(targets, placeOfFile(c, name[strings.LastIndex(name, "=")+1:])...)
	}
	if len(targets) == 0 { // what is selected by name says more than the folder that all stages share
		targets = append(placeOfFile(c, "."), providerSettings(c)...)
	}
	return slices.Concat(
		targets,
		c.Cloud("aws", c.Variable("AWS_PROFILE")),
		c.Cloud("gcp", c.Variable("GOOGLE_PROJECT GOOGLE_CLOUD_PROJECT")),
		c.Cloud("azure", c.Variable("ARM_SUBSCRIPTION_ID")),
	)
}

// placeOfFile gives the environments that a file or folder belongs to: by the listed paths, or by a stage in its name.
func placeOfFile(c *call, name string) []target {
	if name == "" {
		return nil
	}
	if targets := c.Resolve(policy.NamePath, "", found{Text: name}); len(targets) > 0 {
		return targets
	}
	_, top := c.Map().Project()
	var targets []target
	for part := range strings.SplitSeq(strings.TrimPrefix(c.Path(name), top+"/"), "/") {
		words := strings.Split(part, ".")
		if path.Ext(part) == ".tfvars" && len(stagesAmong(c, words, found{})) == 0 { // prod-eu.tfvars
			words = lexicon.Words(part)
		}
		if top != "" {
			targets = append(targets, stagesAmong(c, words, found{Before: "works with files of "})...)
		}
	}
	return targets
}

// stagesAmong gives the environments whose stages are among the words of a name, unless a word such as "non" comes first.
func stagesAmong(c *call, words []string, how found) []target {
	var targets []target
	for i, word := range words {
		denied := i > 0 && lexicon.In("non not no pre", words[i-1])
		if word != "test" && !denied && !bash.HasHole(word) && !bash.IsStandIn(word) {
			targets = append(targets, c.Stage(how.With(word))...)
		}
	}
	return targets
}
