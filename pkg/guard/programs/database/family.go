// Package database models the clients of databases, queues and secret stores.
package database

import "relaybay/pkg/guard/engine"

// Family holds the table of each file in this folder.
var Family = engine.Family{Name: "Databases, queues and secret stores", Tables: [][]engine.Program{
	postgresRows, databaseRows, mongoRows, mysqlRows, redisRows, serviceRows, backupRows, sqliteRows, hostedRows, copierRows,
}}
