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
		Unknown: program{Model: unlisted},
		Families: []engine.Family{
			{Name: "Git and forges", Tables: [][]program{gitPrograms}},
			{Name: "Text", Tables: [][]program{textPrograms}},
			{Name: "Files", Tables: [][]program{filePrograms}},
			{Name: "Shells and wrappers", Tables: [][]program{wrapperPrograms}},
			{Name: "Task and package runners", Tables: [][]program{runnerPrograms}},
			{Name: "Loaders of variables", Tables: [][]program{loaderPrograms}},
			{Name: "Interpreters", Tables: [][]program{interpreterPrograms}},
			{Name: "Local tools", Tables: [][]program{localPrograms}},
			{Name: "Test runners and application servers", Tables: [][]program{applicationPrograms}},
			{Name: "Migration tools and frameworks", Tables: [][]program{migrationPrograms}},
			{Name: "Databases", Tables: [][]program{databasePrograms}},
			{Name: "Queues, schedulers and secret stores", Tables: [][]program{servicePrograms}},
			{Name: "HTTP and network", Tables: [][]program{httpPrograms}},
			{Name: "ssh and its kin", Tables: [][]program{sshPrograms}},
			{Name: "Containers", Tables: [][]program{containerPrograms}},
			{Name: "Kubernetes", Tables: [][]program{kubePrograms}},
			{Name: "Infrastructure as code", Tables: [][]program{infrastructurePrograms}},
			{Name: "Clouds", Tables: [][]program{cloudPrograms}},
			{Name: "Platforms and deploy tools", Tables: [][]program{platformPrograms}},
			{Name: "System administration", Tables: [][]program{systemPrograms}},
			{Name: "relaybay and Claude Code", Tables: [][]program{guardPrograms}},
		},
	}
}
