// Package pages holds the dashboard's handlers, a file for each page. A handler calls the store as the visitor and
// fills a template. It decides, validates and authorises nothing itself.
package pages

import (
	"relaybay/internal/audit"
	"relaybay/internal/web/visit"
)

// Register adds every page.
func Register(router *visit.Router) {
	const project, environment = "/projects/{project}", "/projects/{project}/environments/{environment}"

	projects := router.Section("projects")
	projects.Get("/{$}", home)
	projects.Get(project, stands)
	projects.Form(project+"/settings", projectSettings)
	projects.Post(project+"/remove", removeProject)
	projects.Form(project+"/new-environment", addEnvironment)
	projects.Form(environment, inEnvironment(editEnvironment))
	projects.Post(environment+"/move", inEnvironment(moveEnvironment))
	projects.Post(environment+"/remove", inEnvironment(removeEnvironment))
	projects.Form(environment+"/unlock", inEnvironment(unlock))
	projects.Post(environment+"/lock", inEnvironment(lock))
	projects.Form(environment+"/{kind}/{entry}", inEnvironment(editEntry))
	projects.Post(environment+"/{kind}/{entry}/move", inEnvironment(moveEntry))
	projects.Post(environment+"/{kind}/{entry}/remove", inEnvironment(removeEntry))
	projects.Get(project+"/activity", activity)
	projects.Get(project+"/agents", agents)
	policyRoutes(projects, project+"/policy")

	inboxes := router.Section("inbox")
	inboxes.Get("/inbox", inbox)
	inboxes.Post("/inbox/proposals/{id}/accept", acceptProposal)
	inboxes.Post("/inbox/proposals/{id}/reject", rejectProposal)
	inboxes.Post("/inbox/approvals/{id}/approve", approveCall)
	inboxes.Post("/inbox/approvals/{id}/refuse", refuseCall)

	journal := router.Section("activity")
	journal.Get("/activity", activity)
	journal.Get("/activity/{id}", event)
	journal.Get("/activity/export.json", exportJSON)
	journal.Get("/activity/export.csv", exportCSV)

	router.Section("audit").Get("/audit", auditPage(&audit.Background{}))

	fleet := router.Section("agents")
	fleet.Get("/agents", agents)
	fleet.Form("/agents/{slug...}", agent)
	fleet.Form("/spawn", spawn)

	policyRoutes(router.Section("policy"), "/policy")

	joined := router.Section("machines")
	joined.Get("/machines", machines)
	joined.Post("/machines/{name}/revoke", revokeMachine)

	people := router.Section("team")
	people.Form("/team", team)
	people.Form("/team/{roster}", team)
	people.Form("/team/{roster}/{key}", team)
}

// policyRoutes serves policy.toml and each project's own policy with the same pages.
func policyRoutes(section visit.Section, base string) {
	section.Form(base, inPolicy(policyPage))
	section.Form(base+"/new-rule", inPolicy(editRule))
	section.Form(base+"/rules/{id}", inPolicy(editRule))
	section.Post(base+"/rules/{id}/remove", inPolicy(rules().remove))
	section.Form(base+"/new-detector", inPolicy(editDetector))
	section.Form(base+"/detectors/{id}", inPolicy(editDetector))
	section.Post(base+"/detectors/{id}/remove", inPolicy(detectors().remove))
}
