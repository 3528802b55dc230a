// Package unix models the programs of any machine: shells and wrappers, text filters, file commands and system administration.
package unix

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Shells, text, files and the system", Tables: [][]engine.Program{
	textRows, filterRows, fileRows, wrapperRows, awkRows, crontabRows, jqRows,
	localRows, systemRows, terminalRows, xargsRows,
}}
