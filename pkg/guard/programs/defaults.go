package programs

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/guard/programs/cloud"
	"relaybay/pkg/guard/programs/container"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/policy"
)

// FollowDefaults notes where the folder's own settings point before any command names a target.
func FollowDefaults(c *engine.Call) {
	probe := func(subject string, find func(*engine.Call) []engine.Target) {
		one := *c
		one.Action = subject
		one.Reach(policy.Read, find(&one))
	}
	probe("kubectl", kube.Target)
	probe("psql", database.PostgresTarget)
	probe("aws", cloud.AWSTarget)
	probe("gcloud", cloud.GCPTarget)
	probe("docker", container.DockerHost)
	probe("terraform", func(c *engine.Call) []engine.Target {
		return c.Stage(engine.First(c.Variable("TF_WORKSPACE"), c.InFile(".terraform/environment", "")))
	})
	probe("", func(c *engine.Call) []engine.Target {
		c.LoadNearest(".env.local", ".env")
		return app.Stores(c)
	})
}
