package runner

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/programs/unix"
)

// These build, and can run a task that is a plugin's code, so that only its name tells what it does.
var builderRows = []engine.Program{
	{
		Names: "ng bazel bazelisk buck",
		Local: true,
		Model: builder,
		Examples: `
		write npx ng deploy
		write bazel run //services/api:deploy_prod
		elsewhere bazel build //services/api:deploy_prod
		elsewhere npx ng deploy --configuration staging`,
	},
}

func builder(c *engine.Call) {
	task := c.Operand(0)
	if task == "run" {
		task = c.Operand(1)
	}
	if !lookup.DeploysByName(c, []string{task}) {
		unix.LocalTool(c)
	}
}
