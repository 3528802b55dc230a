// Package app models a project's own code, and its test runners, servers and migration tools.
package app

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Applications", Tables: [][]engine.Program{
	interpreterRows, goAndRustRows, dotnetRows, javaRows, serverRows, migrationRows, frameworkRows, testRunnerRows,
}}
