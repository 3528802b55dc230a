// Package platform models hosting platforms and deploy tools.
package platform

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Platforms and deploy tools", Tables: [][]engine.Program{
	deployerRows, firebaseRows, flyRows, herokuRows, netlifyRows, railwayRows, supabaseRows,
	vercelRows, wranglerRows,
	cloudFoundryRows, convexRows, expoRows, stripeRows, dokkuRows, wholeSiteRows, hostedAppRows, fastlaneRows, chainRows,
}}
