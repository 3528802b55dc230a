package app

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/hostpath"
)

// goBuild reports the one output that matters here: a program that takes the place of the hook's.
func goBuild(c *engine.Call) {
	output := c.Value("-o")
	if c.Operand(0) == "install" {
		workspace := hostpath.SplitList(cmp.Or(c.Env.Get("GOPATH"), c.Env.Get("HOME")+"/go"))[0]
		output = cmp.Or(c.Env.Get("GOBIN"), workspace+"/bin") + "/"
	}
	switch {
	case output == "" || c.Has("-n"):
	case !strings.HasSuffix(output, "/") && !c.IsFolder(output):
		c.Alter(c.Path(output), false)
	case buildsHook(c) && c.Exists(path.Join(output, tamper.HookName)):
		c.Alter(c.Path(path.Join(output, tamper.HookName)), false)
	}
}

// buildsHook goes by the names of the packages, after which Go names their programs.
func buildsHook(c *engine.Call) bool {
	if len(c.Operands) == 1 {
		return path.Base(c.Dir) == tamper.HookName
	}
	for _, pattern := range c.From(1) {
		name, _, _ := strings.Cut(pattern, "@")
		top, isTree := strings.CutSuffix(name, "...")
		if path.Base(c.Path(name)) == tamper.HookName ||
			isTree && (c.Exists(path.Join(top, tamper.HookName)) || c.Exists(path.Join(top, "cmd", tamper.HookName))) {
			return true
		}
	}
	return false
}
