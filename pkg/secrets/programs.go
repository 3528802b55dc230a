package secrets

import "relaybay/pkg/guard/lexicon"

// program says where a program takes a secret that no name marks. Flags such as --password need no row.
type program struct {
	names lexicon.Set
	// verbs, if set, are the words after which the row holds.
	verbs lexicon.Set
	// flags take a secret as the next word or joined; joined take one only joined; logins take user:secret.
	flags, joined, logins, cookies lexicon.Set
	// switches are the letters that may stand before one of these in one word, as in curl -su.
	switches string
	// operand counts to the secret among the words that are no flags.
	operand int
	// mark starts a secret inside an operand, as in scott/X@db.
	mark  string
	input inputForm
	// wraps says that the words from the first operand on are another program's.
	wraps    bool
	detector *detector
}

const lastOperand = -1

//nolint:misspell // Mosquitto is a program
var programs = []program{
	// Databases and queues.
	{names: `mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlslap mysqlsh mycli
		mariadb mariadb-dump mariadb-admin mariadb-import mariadb-check`, joined: "-p", detector: mysqlPassword},
	{names: "mysqladmin mariadb-admin", verbs: "password", operand: 1, detector: mysqlPassword},
	{names: "redis-cli valkey-cli keydb-cli redis-benchmark iredis", flags: "-a", detector: redisPassword},
	{names: "redis-cli valkey-cli keydb-cli", verbs: "auth", operand: lastOperand, detector: redisPassword},
	{names: "AUTH AUTH2", operand: lastOperand, detector: redisPassword},
	{names: "requirepass masterauth", operand: 1, detector: redisPassword},
	{names: "SETUSER setuser", mark: ">", detector: redisPassword},
	{names: `mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles cqlsh cypher-shell
		mydumper myloader rabbitmqadmin cbq couchbase-cli`, flags: "-p"},
	{names: "sqlcmd bcp osql tsql mssql-cli mosquitto_pub mosquitto_sub ipmitool", flags: "-P"},
	{names: "sqlplus sqlldr expdp impdp rman", mark: "/", detector: dsnPassword},
	{names: "isql iusql", operand: 3},
	{names: "beeline hdbsql", flags: "-p"},
	{names: "vsql", flags: "-w"},
	{names: "nodetool", flags: "-pw"},
	{names: "influx", flags: "-t"},
	{names: "etcdctl", logins: "--user -u"},
	{names: "neo4j-admin", verbs: "set-initial-password", operand: 1},
	{names: "rabbitmqctl", verbs: "add_user change_password authenticate_user", operand: 2},
	{names: "mosquitto_passwd htpasswd", verbs: "-b -bc -cb -nb -bn -bB -Bb -nbB -Bbn -bnB -Bbc -cbB", operand: lastOperand},

	// Requests and transfers.
	{names: "curl", logins: "-u -U --user --proxy-user -E --cert", cookies: "-b --cookie", switches: "sSfLkviIgG", detector: basicAuth},
	{names: "http https xh xhs", logins: "-a --auth", detector: basicAuth},
	{names: "ab", logins: "-A -P", detector: basicAuth},
	{names: "lftp", logins: "-u"},
	{names: "smbclient rpcclient smbcacls", logins: "-U --user"},
	{names: "skopeo podman buildah", logins: "--creds --src-creds --dest-creds"},
	{names: "sshpass", flags: "-p", wraps: true},
	{names: "plink pscp psftp putty", flags: "-pw"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapmodrdn ldapcompare", flags: "-w"},
	{names: "ldappasswd", flags: "-w -s -a"},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk snmptrap", flags: "-c -A -X"},
	{names: "mc mcli", verbs: "alias", operand: 5},

	// Signing in to registries and platforms.
	{names: "docker podman nerdctl buildah skopeo oras crane helm az oc cf fly", verbs: "login", flags: "-p"},
	{names: "cf", verbs: "auth", operand: 2},
	{names: "supabase", verbs: "link push pull dump", flags: "-p"},
	{names: "doctl vercel flyctl fly", flags: "-t"},
	{names: "twine", flags: "-p"},
	{names: "dotnet nuget", verbs: "push delete", flags: "-k"},
	{names: "cargo", verbs: "login", operand: 1},
	{names: "ngrok", verbs: "add-authtoken authtoken add-api-key", operand: 1},
	{names: "cloudflared", verbs: "install", operand: 1},
	{names: "snyk", verbs: "auth", operand: 1},
	{names: "bundle", verbs: "config", mark: ":"},
	{names: "vault bao", verbs: "login unseal", operand: 1, input: secretLines},
	{names: "vercel", verbs: "add update", input: secretLines},

	// Keys, archives and accounts.
	{names: "openssl", verbs: "enc aes-256-cbc aes-128-cbc des3", flags: "-k -K"},
	{names: "openssl", verbs: "dgst", flags: "-hmac"},
	{names: "openssl", verbs: "passwd", operand: lastOperand},
	{names: "ssh-keygen", flags: "-N -P"},
	{names: "zip unzip", flags: "-P"},
	{names: "7z 7za 7zz rar unrar", joined: "-p"},
	{names: "security", verbs: "add-generic-password add-internet-password", flags: "-w"},
	{names: "security", verbs: "unlock-keychain create-keychain import", flags: "-p -P"},
	{names: "ansible-vault", verbs: "encrypt_string", operand: 1, input: secretLines},
	{names: "ConvertTo-SecureString wpa_passphrase mkpasswd", operand: lastOperand},
	{names: "rclone", verbs: "obscure", operand: 1, input: secretLines},
	{names: "networksetup", verbs: "-setairportnetwork", operand: 3},
	{names: "useradd usermod", flags: "-p"},
	{names: "sudo", verbs: "-S --stdin -kS -Sk", input: secretThenScript},
	{names: "passwd smbpasswd htpasswd kinit cryptsetup mkpasswd vncpasswd", input: secretLines},
	{names: "chpasswd", input: loginLines},
}
