// Package cms models the tools of WordPress, Drupal and their kin, their local stacks and their hosts.
package cms

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Content management systems", Tables: [][]engine.Program{
	wordPressRows, drushRows, localStackRows, hostRows, headlessRows,
}}
