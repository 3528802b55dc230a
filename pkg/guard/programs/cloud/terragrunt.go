package cloud

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

const excludeFlags = "-queue-exclude-dir -terragrunt-exclude-dir"

// maxUnitDepth is how many folders down Terragrunt's units are looked for.
const maxUnitDepth = 7

// unwrapTerragrunt leaves the command that Terragrunt passes on, and reports whether that runs in every folder below.
func unwrapTerragrunt(c *engine.Call) (everyUnit bool) {
	wrapping := c.Operands[:0:0]
	switch {
	case c.Operand(0) == "stack" && c.Operand(1) == "run":
		wrapping = c.Operands[:2]
	case lexicon.In("run-all run", c.Operand(0)):
		wrapping = c.Operands[:1]
	}
	everyUnit = len(wrapping) == 2 || strings.HasSuffix(c.Operand(0), "-all") || c.Has("-all -a -graph -filter")
	isWrapping := func(arg string) bool { return arg == "--" || slices.Contains(wrapping, arg) }
	c.Args = c.Parse(c.Program.Grammar, slices.DeleteFunc(slices.Clone(c.Argv[1:]), isWrapping))
	return everyUnit
}

// terragruntUnits gives the folders at or below this one that hold a unit or a stack, without those that are left out by path.
func terragruntUnits(c *engine.Call) []string {
	under := func(dir string) func(string) bool {
		return func(pattern string) bool {
			folder := c.Path(strings.TrimRight(pattern, "/*"))
			return policy.Wildcard(folder, dir) || policy.Wildcard(folder+"/*", dir)
		}
	}
	filters := c.All("-filter")
	byPath := len(filters) > 0 && !slices.ContainsFunc(filters, func(filter string) bool {
		return !strings.HasPrefix(filter, "./") || strings.Contains(filter, "...") || strings.ContainsAny(filter, "|!")
	})
	var units []string
	pattern := toolconfig.QuoteGlob(c.Dir)
	for range maxUnitDepth {
		for _, file := range c.Glob(pattern + "/terragrunt*.hcl") {
			if dir := path.Dir(file); !slices.ContainsFunc(c.All(excludeFlags), under(dir)) && (!byPath || slices.ContainsFunc(filters, under(dir))) {
				units = append(units, dir)
			}
		}
		pattern += "/*"
	}
	if len(units) == 0 {
		return []string{c.Dir}
	}
	return slices.Compact(units)
}

// terragruntSettings reads the unit's own file, and the files above it in which a stage and an account are kept by custom.
func terragruntSettings(c *engine.Call) []setting {
	if c.Name != "terragrunt" {
		return nil
	}
	files := []string{c.Path("terragrunt.hcl")}
	for _, name := range []string{"env.hcl", "environment.hcl", "account.hcl"} {
		if file, _, found := toolconfig.FindUpward(c, c.Dir, name); found {
			files = append(files, file)
		}
	}
	settings := settingsIn(c, files)
	for i, s := range settings {
		if s.block == "locals" || s.block == "inputs =" {
			settings[i].block = ""
		}
	}
	return settings
}
