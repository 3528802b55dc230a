package programs

import "relaybay/pkg/guard/engine"

// FollowDefaults notes where the folder's own settings point before any command names a target.
func FollowDefaults(c *call) {
	probe := func(subject string, find func(*call) []target) {
		one := *c
		one.Action = subject
		one.Reach(read, find(&one))
	}
	probe("kubectl", kubeTarget)
	probe("psql", postgresTarget)
	probe("aws", awsTarget)
	probe("gcloud", gcpTarget)
	probe("docker", dockerHost)
	probe("terraform", func(c *call) []target {
		return c.Stage(engine.First(c.Variable("TF_WORKSPACE"), c.InFile(".terraform/environment", "")))
	})
	probe("", func(c *call) []target {
		c.LoadNearest(".env.local", ".env")
		return appStores(c)
	})
}
