// Package http models HTTP clients and other network tools.
package http

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "HTTP and network", Tables: [][]engine.Program{
	curlRows, httpRows,
}}
