package connection

import (
	"fmt"
	"strings"
	"testing"
)

func TestEveryFormIsRead(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://app:PW@db.example:6432/shop?sslmode=require":             "postgres [db.example:6432] 0 shop app true",
		"postgresql+asyncpg://app:PW@/#?;@db.example/shop":                   "postgresql [db.example] 0 shop app true",
		"postgres://app:PW@db.example/shop?application_name=me@work.example": "postgres [db.example] 0 shop app true",
		"postgres://localhost/shop?user=me@db.example":                       "postgres [localhost] 0 shop me@db.example false",
		"postgres:///shop?host=db.example&port=6432":                         "postgres [db.example] 6432 shop  false",
		"postgres:///shop": "postgres [] 0 shop  false",
		"postgres://[2001:db8::1]:5432/shop?user=a@b":                         "postgres [[2001:db8::1]:5432] 0 shop a@b false",
		"mongodb+srv://u:PW@a.example:1,b.example:2/shop":                     "mongodb [a.example:1 b.example:2] 0 shop u true",
		"JDBC:sqlserver://db.example:1433;databaseName=shop;password=PW@x":    "sqlserver [db.example:1433] 0 shop  true",
		"app:PW@tcp(db.example:3306)/shop?parseTime=true":                     "mysql [db.example:3306] 0 shop app true",
		"host = db.example port=6432 password='PW host=b' dbname=shop":        " [db.example] 6432 shop  true",
		"Server=tcp:db.example, 1444;Initial Catalog=shop;User ID=app;Pwd=PW": " [db.example] 1444 shop app true",
		`Data Source=db.example\main;Password=PW two;Database=shop`:           " [db.example] 0 shop  true",
		"mysql:host=db.example;dbname=shop":                                   "mysql [db.example] 0 shop  false",
		"https://shop.example/@me?host=other.example":                         "https [shop.example] 0 @me  false",
		"https://me:PW@shop.example/a":                                        "https [shop.example] 0 a me true",
		" db.example:5432 ":                                                   " [db.example:5432] 0   false",
	} {
		a := Parse(text)
		if got := fmt.Sprintf("%s %v %d %s %s %t", a.Scheme, a.Hosts, a.Port, a.Database, a.User, a.HasPassword); got != want {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestPortsAndTypesAgree(t *testing.T) {
	for _, db := range databases {
		for _, word := range append(strings.Fields(db.words), db.name) {
			if DatabaseType(word) != db.name || db.port != 0 && DatabaseOnPort(UsualPort(word)) != db.name {
				t.Errorf("%s is not read as %s", word, db.name)
			}
		}
	}
	if DatabaseType("post") != "" || DatabaseOnPort(0) != "" || UsualPort("https") != 0 {
		t.Error("what is no database has a type or a port")
	}
}

func TestTheSupabasePoolerIsToldApartByItsUser(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://postgres.abcd@aws-0-eu.pooler.supabase.com:6543/postgres": "abcd",
		"postgres://postgres@db.abcd.supabase.co/postgres":                    "abcd",
		"https://abcd.supabase.co":                                            "abcd",
		"postgres://first.last@db.example/postgres":                           "",
	} {
		if got := Parse(text).SupabaseProject(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
