// Package programs holds a model of each program that the guard knows: how it is aimed, and what its verbs do.
// To add one, add a row with its examples to the family's file. Most need nothing but data.
package programs

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

//go:generate go run ./listing ../../../docs/programs.md

// Short names, for tables that should read as tables.
type (
	call    = engine.Call
	program = engine.Program
	verbs   = engine.Verbs
	source  = engine.Source
	found   = engine.Found
	target  = engine.Target
	grammar = flags.Grammar
)

const (
	offline = policy.NoEffect
	read    = policy.Read
	write   = policy.Write
	unknown = policy.Unknown
	destroy = policy.Destroy
)

// Catalog gives every known program. The commonest come first, since a name is looked for in order.
func Catalog() *engine.Catalog {
	return &engine.Catalog{
		Other:  program{Model: other},
		Script: ownScript,
		Families: []engine.Family{
			{Name: "Git and forges", Programs: gitPrograms},
			{Name: "Text", Programs: textPrograms},
			{Name: "Files", Programs: filePrograms},
			{Name: "Shells and wrappers", Programs: wrapperPrograms},
			{Name: "Task and package runners", Programs: runnerPrograms},
			{Name: "Loaders of variables", Programs: loaderPrograms},
			{Name: "Interpreters", Programs: interpreterPrograms},
			{Name: "Local tools", Programs: localPrograms},
			{Name: "Test runners and application servers", Programs: applicationPrograms},
			{Name: "Migration tools and frameworks", Programs: migrationPrograms},
			{Name: "Databases", Programs: databasePrograms},
			{Name: "Queues, schedulers and secret stores", Programs: servicePrograms},
			{Name: "HTTP and network", Programs: httpPrograms},
			{Name: "ssh and its kin", Programs: sshPrograms},
			{Name: "Containers", Programs: containerPrograms},
			{Name: "Kubernetes", Programs: kubePrograms},
			{Name: "Infrastructure as code", Programs: infrastructurePrograms},
			{Name: "Clouds", Programs: cloudPrograms},
			{Name: "Platforms and deploy tools", Programs: platformPrograms},
			{Name: "System administration", Programs: systemPrograms},
			{Name: "relaybay and Claude Code", Programs: guardPrograms},
		},
	}
}

func effectOfName(name string) policy.Effect {
	effect, _ := engine.EffectOfName(name)
	return effect
}
