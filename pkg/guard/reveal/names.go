// Package reveal knows where secrets lie: which variables, files and parts of a program's output hold one,
// and which environment a credential in a file belongs to. The engine follows them from there to the agent.
package reveal

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/secrets"
)

const (
	// signedInServices are those whose addresses have a password in them.
	signedInServices lexicon.Set = `database db postgres postgresql pg mysql mariadb mongo mongodb redis valkey amqp cloudamqp rabbitmq
		broker celery queue cache smtp mailer elastic elasticsearch direct jawsdb cleardb cloudinary webhook jdbc datasource sql`
	// settingWords end the names of settings that are no secret.
	settingWords lexicon.Set = `env environment level debug mode port host hostname domain path dir home pwd shell lang locale tz timezone
		version release revision commit sha region zone name names namespace user username timeout ttl size limit count max min
		concurrency threads workers replicas interval enabled disabled flag flags format options opts memory proxy bucket`
	// settingKinds make a name a setting's wherever they stand in it.
	settingKinds lexicon.Set = "feature features log logging enable disable max min kubernetes"
	publicWords  lexicon.Set = "public publishable anon vite certificate cert ca fingerprint checksum integrity encrypted secure"
)

// IsSecretVariable reports whether a variable's name shows that it holds a secret, as STRIPE_KEY and DATABASE_URL do.
func IsSecretVariable(name string) bool {
	words := lexicon.Words(name)
	if len(words) == 0 || isPublic(name) {
		return false
	}
	last := words[len(words)-1]
	return secrets.IsSecretName(name) || lexicon.In("key keys dsn kubeconfig", last) || strings.Contains(strings.Join(words, " "), "connection string") ||
		lexicon.In("url uri", last) && slices.ContainsFunc(words, signedInServices.Has)
}

// isPublic reports whether a name says that its value is meant to be seen, is shipped to browsers, or is encrypted.
func isPublic(name string) bool {
	words := lexicon.Words(name)
	return slices.ContainsFunc(words, publicWords.Has) && !slices.ContainsFunc(words, lexicon.Set("password secret private").Has) ||
		strings.HasPrefix(name, "REACT_APP_")
}

// IsSetting reports whether a name shows that its value is no secret, as LOG_LEVEL does. Many names show neither.
func IsSetting(name string) bool {
	words := lexicon.Words(name)
	return len(words) > 0 && !IsSecretVariable(name) &&
		(settingWords.Has(words[len(words)-1]) || slices.ContainsFunc(words, settingKinds.Has) || isPublic(name))
}

// IsSwitch is a stricter IsSetting for what is kept in a secret store, where even db-host or admin-user may hold a password too.
func IsSwitch(name string) bool {
	words := lexicon.Words(name)
	return IsSetting(name) && lexicon.In("flag flags features level version enabled", words[len(words)-1])
}

// SeeksSettings reports whether each alternative of a search pattern names a setting.
func SeeksSettings(pattern string) bool {
	for alternative := range strings.SplitSeq(pattern, "|") {
		if !IsSetting(strings.ReplaceAll(alternative, `\b`, "")) {
			return false
		}
	}
	return true
}

// SeeksSecrets reports whether some alternative of a search pattern names a secret.
func SeeksSecrets(pattern string) bool {
	return slices.ContainsFunc(strings.Split(pattern, "|"), func(alternative string) bool {
		return !strings.Contains(strings.TrimSpace(alternative), " ") && IsSecretVariable(alternative)
	})
}

const (
	// credentialFiles are the names under which programs keep their credentials.
	credentialFiles lexicon.Set = `.pgpass pgpass.conf .netrc _netrc .my.cnf .npmrc .pypirc .git-credentials .vault-token .envrc .dev.vars .s3cfg
		.htpasswd credentials kubeconfig env environ shadow gshadow debian.cnf userlist.txt wp-config.php local_settings.py settings.php settings.local.php LocalSettings.php
		parameters.yml prod.secret.exs master.key terraform.tfstate admin.conf k3s.yaml`
	settingsFormats lexicon.Set = ".yml .yaml .json .toml .ini .cnf .conf .cfg .properties .tfvars .tfstate .txt .config .xml .pem .key"
	sampleWords     lexicon.Set = "example examples sample samples template tmpl tpl dist schema"
)

func isDotenv(name string) bool {
	return name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env") || name == ".envrc" || name == ".dev.vars"
}

func isSample(file string) bool {
	return slices.ContainsFunc(lexicon.Words(path.Base(file)), sampleWords.Has)
}

// IsSecretFile reports whether a file that cannot be seen, on a live machine, holds secrets by its name.
func IsSecretFile(file string) bool {
	name, extension := path.Base(file), path.Ext(file)
	switch {
	case isSample(file), lexicon.In(".pub .crt .enc .log .md", extension), name == "namespace":
		return false
	case isDotenv(name), strings.HasPrefix(name, ".env*"), credentialFiles.Has(name), extension == ".key", strings.Contains(file, "/secrets/"):
		return true
	case strings.HasPrefix(name, "id_"), strings.HasPrefix(name, "ssh_host_"), strings.HasSuffix(file, "/.kube/config"):
		return true
	case strings.HasPrefix(name, ".env-"), extension == "" && (strings.HasPrefix(name, "env-") || strings.HasSuffix(name, "-env")):
		return true
	case extension == ".pem":
		return strings.Contains(name, "key")
	}
	stem := strings.TrimSuffix(name, extension)
	return (extension == "" || settingsFormats.Has(extension)) && secrets.IsSecretName(stem) && name != "passwd" || name == "database.yml"
}

// MayHoldCredentials reports whether a file on this machine is worth a look: most that agents read are source code.
func MayHoldCredentials(file string) bool {
	name, extension := path.Base(file), path.Ext(file)
	switch {
	case lexicon.In("package.json package-lock.json pnpm-lock.yaml tsconfig.json composer.json relaybay.toml requirements.txt", name):
		return false
	case isDotenv(name), credentialFiles.Has(name), settingsFormats.Has(extension):
		return true
	}
	return slices.ContainsFunc(lexicon.Words(name), lexicon.Set("config settings secret secrets credentials creds prod production live env").Has)
}
