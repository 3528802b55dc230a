// Package kube models kubectl and its kin.
package kube

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Kubernetes", Tables: [][]engine.Program{
	kubectlRows, argocdRows, helmRows, kubeRows, selectionRows, talosRows,
}}
