package cloud

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var azureDeployerRows = []engine.Program{
	{
		Names:      "azd",
		Capability: policy.CapDeploy,
		Model:      azd,
		DryRun:     "--preview",
		Grammar:    flags.Grammar{Valued: "-e --environment -C --cwd -o --output"},
		Target:     []engine.Source{{Find: azdEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., auth|config|init|restore|build|package|template|version|env|extension, infra generate|synth",
			Read:    "show|monitor, env refresh|get-values|get-value",
			Write:   "up|deploy|provision|add, pipeline config, init --up, env set-secret",
			Destroy: "down",
		},
		Examples: `
		write azd up -e production
		write azd init --up -e prod
		write azd env set-secret DB_PASSWORD -e prod
		write azd add -e prod
		destroy azd env select prod && azd down --purge
		read azd provision --preview -e prod
		elsewhere azd up -e shop-dev`,
	},
	{
		Names:      "func",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--slot --subscription --name"},
		Target:     []engine.Source{{Find: functionApp}},
		Verbs: engine.Verbs{
			Offline: "., *",
			Read:    "azure functionapp list-functions|logstream|fetch*",
			Write:   "azure functionapp publish, deploy, azurecontainerapps|kubernetes deploy, kubernetes install, durable raise-event|rewind|start-new",
			Destroy: "kubernetes delete|remove, durable delete-task-hub|purge-history|terminate",
		},
		Examples: `
		unmapped func azure functionapp publish shop-prod
		unmapped func azurecontainerapps deploy --name shop-prod
		elsewhere func azure functionapp publish shop-prod --slot staging`,
	},
	{
		Names:      "swa",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "-n --app-name -d --deployment-token --env"},
		Target:     []engine.Source{{Flag: "--env", Env: "SWA_CLI_DEPLOY_ENV", Default: "preview", As: policy.NameStage}},
		Verbs:      engine.Verbs{Offline: "., *", Write: "deploy"},
		Examples: `
		write swa deploy dist --env production
		elsewhere swa deploy dist`,
	},
}

const azdSelection = "azd environment"

func azd(c *engine.Call) {
	if c.Operand(0) == "env" && (c.Operand(1) == "select" || c.Operand(1) == "new") {
		c.Select(azdSelection, c.Given(c.Operand(2)))
	}
	c.ByTable()
}

// azdEnvironment goes by the environment's name, and by the resource group that it has been given.
func azdEnvironment(c *engine.Call) []engine.Target {
	c.Dir = c.Path(c.Value("-C --cwd"))
	name := engine.First(c.Flag("-e --environment"), c.Selected(azdSelection), c.Variable("AZURE_ENV_NAME"),
		c.InFile(".azure/config.json", "defaultEnvironment"))
	c.Load(".azure/" + name.Text + "/.env")
	return slices.Concat(lookup.Stage(c, name), c.Cloud("azure", name), c.Cloud("azure", c.Variable("AZURE_RESOURCE_GROUP")))
}

func functionApp(c *engine.Call) []engine.Target {
	if slot := c.Flag("--slot"); slot.Text != "" && slot.Text != "production" {
		return c.Stage(slot)
	}
	return c.Cloud("azure", engine.First(c.Flag("--name"), c.Given(c.Operand(3))))
}
