// Package runner models task runners, package managers and loaders of variables, which start other programs.
package runner

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Task and package runners", Tables: [][]engine.Program{
	packageRows, taskRows, monorepoRows, remoteTaskRows, denoRows, loaderRows, managerRows, miseRows, builderRows,
}}
