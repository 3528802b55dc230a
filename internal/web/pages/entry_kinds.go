package pages

import (
	"strings"

	"relaybay/internal/web/form"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// entryKind is how one of config.EntryKinds is put to a person.
type entryKind struct {
	Key, Label, About string
}

func entryKinds() []entryKind {
	kinds := make([]entryKind, len(config.EntryKinds))
	for i, key := range config.EntryKinds {
		kinds[i] = describeKind(key)
	}
	return kinds
}

func describeKind(key string) entryKind {
	switch key {
	case "stages":
		return entryKind{key, "Stage", "A word that selects this environment inside the project, as in RAILS_ENV or --stage."}
	case "hosts":
		return entryKind{key, "Host", "A host name, a *. wildcard, an address or a CIDR range."}
	case "paths":
		return entryKind{key, "Path", "A folder whose Terraform or deploy config is this environment's."}
	case "files":
		return entryKind{key, "File", "A file or folder on this machine that is the environment, such as a SQLite database."}
	case "containers":
		return entryKind{key, "Container", "A container, volume or compose project on this machine's Docker."}
	case "ssh":
		return entryKind{key, "SSH", "A machine reached over ssh, by its host or by an alias from the ssh config."}
	case "kubectl":
		return entryKind{key, "Kubernetes", "A kube context. The namespace decides only where environments share a cluster."}
	case "database":
		return entryKind{key, "Database", "A database server. The name decides only where environments share a host."}
	case "gitops":
		return entryKind{key, "GitOps", "A branch that deploys when it changes. With no branch, every branch does."}
	case "cloud":
		return entryKind{key, "Cloud", "A provider's name for an account, profile, project or app."}
	case "mcp":
		return entryKind{key, "MCP server", "A server whose every call reaches this environment."}
	case "link":
		return entryKind{key, "Link", "Where to find logs or monitoring. It identifies nothing to the guard."}
	case "sign_in":
		return entryKind{key, "Sign-in", "How an agent signs in to the application itself."}
	}
	return entryKind{Key: key, Label: key}
}

// fieldExamples holds the placeholder of each "kind.key", or of a key in any kind.
var fieldExamples = [...][2]string{
	{"stages.value", "production"}, {"hosts.value", "*.prod.example.com"}, {"paths.value", "infra/production"},
	{"files.value", "data/app.db"}, {"containers.value", "shop-db"},
	{"ssh.alias", "shop-prod"}, {"ssh.host", "web1.example.com"}, {"ssh.port", "22"}, {"ssh.key_path", "~/.ssh/deploy"},
	{"kubectl.context", "prod-cluster"}, {"kubectl.server", "https://k8s.example.com:6443"},
	{"database.type", "postgres"}, {"database.host", "db.example.com"},
	{"database.port", "5432"}, {"database.port_forward", "localhost:15432"},
	{"gitops.repository", "git@github.com:example/gitops.git"}, {"gitops.branch", "main"},
	{"cloud.provider", "aws"}, {"mcp.server", "live-db"}, {"link.kind", "logs"}, {"link.url", "https://logs.example.com"},
	{"sign_in.state_path", "~/.local/state/login.json"},
	{"secret.env", "DATABASE_URL"}, {"secret.file", "~/.config/app/credentials"}, {"secret.vault", "kv/app/db"},
}

func entryField(kind entryKind, key, value string) *form.Field {
	field := form.Text(key, fieldLabel(key), value)
	switch key {
	case config.ValueField:
		field.Label, field.Wide, field.Required = kind.Label, true, true
	case "notes":
		return form.Paragraph(key, field.Label, value)
	case "capability":
		return form.Select(key, field.Label, value, form.Choices("none in particular", policy.Capabilities...))
	}
	for _, example := range fieldExamples {
		if example[0] == key || example[0] == kind.Key+"."+key {
			field.Placeholder = example[1]
		}
	}
	return field
}

func fieldLabel(key string) string {
	key = strings.TrimPrefix(key, "secret.")
	switch key {
	case "id", "url":
		return strings.ToUpper(key)
	case "env":
		return "Environment variable"
	case "vault":
		return "Vault path"
	case "ssh_config":
		return "Host in the ssh config"
	}
	return strings.ToUpper(key[:1]) + strings.ReplaceAll(key[1:], "_", " ")
}

// headline names the key whose value stands for a whole entry in the table.
func headline(fields map[string]string) string {
	for _, key := range []string{config.ValueField, "alias", "host", "context", "repository", "id", "server", "url", "name"} {
		if fields[key] != "" {
			return key
		}
	}
	return ""
}

// shortLabel is a key as it reads beside its value.
func shortLabel(key string) string {
	return strings.ReplaceAll(strings.Replace(key, "secret.", "secret in ", 1), "_", " ")
}
