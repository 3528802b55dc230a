// Package cloud models the clouds' own commands, and infrastructure as code.
package cloud

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Clouds and infrastructure as code", Tables: [][]engine.Program{
	awsRows, awsDeployerRows, azureDeployerRows, azureRows, cloudRows, gcloudRows, infrastructureRows, pulumiRows, terraformRows,
}}
