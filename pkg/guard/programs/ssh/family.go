// Package ssh models ssh, and the programs that work through it.
package ssh

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "ssh and its kin", Tables: [][]engine.Program{
	sshRows, ansibleRows, transferRows, gatewayRows,
}}
