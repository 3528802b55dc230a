package imports

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lexicon"
)

// Client is a set of the kinds of client that code may open.
type Client = code.Client

// The kinds of client.
const (
	Database = code.DatabaseClient
	Web      = code.WebClient
	Cloud    = code.CloudClient
	Process  = code.ProcessClient
	Socket   = code.SocketClient
	Unlisted = code.UnlistedClient
)

// compiledPackages sorts the packages of Go, Rust, Java and .NET by how their names start. The first row to match counts.
var compiledPackages = [...]struct {
	client   Client
	prefixes lexicon.Set
}{
	{0, `net/url net/mail net/netip net/http/httptest database/sql/driver golang.org/x/ gopkg.in/yaml go.yaml.in/ github.com/stretchr/
		github.com/google/uuid github.com/google/go-cmp github.com/spf13/ github.com/urfave/ github.com/joho/ github.com/pkg/errors
		github.com/sirupsen/ github.com/rs/zerolog go.uber.org/zap github.com/BurntSushi/ github.com/caarlos0/ github.com/kelseyhightower/
		google.golang.org/protobuf serde tokio anyhow thiserror clap log tracing env_logger chrono time uuid rand regex dotenv envy
		itertools once_cell lazy_static futures base64 toml walkdir rayon csv config`},
	{Database, `database/sql github.com/jackc/ github.com/lib/pq github.com/go-sql-driver/ github.com/jmoiron/sqlx gorm.io/ entgo.io/
		github.com/uptrace/bun github.com/redis/ github.com/go-redis/ go.mongodb.org/ github.com/golang-migrate/ github.com/pressly/goose
		sqlx diesel sea_orm postgres deadpool mysql mongodb redis libsql
		java.sql javax.sql javax.persistence jakarta.persistence org.hibernate org.jooq org.jdbi org.jetbrains.exposed org.flywaydb
		org.springframework.jdbc org.springframework.data com.mongodb redis.clients io.lettuce com.zaxxer
		Npgsql Dapper MySql Pomelo MongoDB StackExchange.Redis Microsoft.EntityFrameworkCore Microsoft.Data.SqlClient System.Data`},
	{Cloud | Web, `github.com/aws/ cloud.google.com/ google.golang.org/api firebase.google.com/ github.com/Azure/ k8s.io/client-go
		github.com/stripe/ aws_ rusoto kube software.amazon com.amazonaws com.google.cloud com.azure Amazon AWSSDK Azure Google.Cloud`},
	{Web, "net/http google.golang.org/grpc github.com/go-resty/ reqwest ureq hyper java.net okhttp3 org.apache.http System.Net RestSharp"},
	{Process, "os/exec std::process"},
}

// ClientOf gives the clients that a package may open.
func ClientOf(language Language, name string) Client {
	if language < Go {
		return code.ClientOf(name)
	}
	if language == Rust && strings.HasPrefix(name, "tokio_postgres") { // before the row that takes tokio for offline
		return Database
	}
	for _, row := range compiledPackages {
		if row.prefixes.HasPrefixOf(name) {
			return row.client
		}
	}
	if host, _, _ := strings.Cut(name, "/"); language == Go && !strings.Contains(host, ".") && host != "net" {
		return 0
	}
	return Unlisted
}

// Clients gives the kinds of client that the program may open. A package that is not listed counts as a database's if it is named so.
func (g *Graph) Clients() Client {
	var clients Client
	for _, name := range g.Packages {
		client := ClientOf(g.Language, name)
		if client == Unlisted && IsNamedLikeDatabase(name) {
			client |= Database
		}
		clients |= client
	}
	return clients
}

// MayOpen reports whether the imports leave it possible that the program opens one of some clients.
func (g *Graph) MayOpen(clients Client) bool { return g.IsPartial || g.Clients()&clients != 0 }

// IsNamedLikeDatabase reports whether a package is named as the clients of databases are.
func IsNamedLikeDatabase(name string) bool {
	const words lexicon.Set = "db database orm pg postgres postgresql sql mysql mongo mongodb redis migrate migrations models"
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }), words.Has)
}

// Uses reports whether the program imports a package whose name starts with one of a list.
func (g *Graph) Uses(prefixes lexicon.Set) bool {
	return slices.ContainsFunc(g.Packages, prefixes.HasPrefixOf)
}
