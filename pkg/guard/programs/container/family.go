// Package container models Docker and Compose.
package container

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Containers", Tables: [][]engine.Program{
	composeRows, containerRows,
}}
