package doctor

import (
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// checkEntries names the entries that an earlier release took and this one would refuse.
func (e *exam) checkEntries(p *policy.Project) {
	for i := range p.Environments {
		env := &p.Environments[i]
		for _, fault := range config.StoredFaults(env) {
			fix := "mend it in relaybay.toml, and run `relaybay apply relaybay.toml`"
			if fault.Secret {
				fix = "rotate that secret, take it out of relaybay.toml, and run `relaybay apply relaybay.toml`"
			}
			e.add("map", Warning, fix, "%s %s: %s %s", p.Slug, env.Name, fault.Field, fault.Message)
		}
	}
}
