// Package git models git, and the commands of GitHub and its like.
package git

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Git and forges", Tables: [][]engine.Program{
	gitRows, githubRows, pushRows, docsSiteRows,
}}
