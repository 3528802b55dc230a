package imports_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/toolconfig"
)

type files = map[string]string

// follow starts at the file "main" with whatever extension or folder it has.
func follow(language imports.Language, project files) *imports.Graph {
	fs, entry := toolconfig.Files{}, ""
	for name, text := range project {
		if fs["/p/"+name] = text; strings.Contains(name, "main.") {
			entry = "/p/" + name
		}
	}
	return imports.Follow(fs, imports.Start{
		Language: language, Dir: "/p", Entries: []imports.Module{{File: entry}}, Bound: imports.Bound{Files: 20, Bytes: 1 << 16, Lookups: 300},
	})
}

// In each project the client lies behind the import, and the twin with `unused` for `db` in main's text opens none.
func TestFindsTheClientBehindEachKindOfImport(t *testing.T) {
	const pg = "import pg from 'pg'"
	for name, c := range map[string]struct {
		language imports.Language
		project  files
	}{
		"relative, as TypeScript":   {imports.JavaScript, files{"s/main.ts": "import {\n a\n} from '../db.js'", "db.ts": "export * from './x'", "x/index.ts": pg, "unused.ts": ""}},
		"require and import()":      {imports.JavaScript, files{"main.js": "const a = require('./db')", "db.js": "await import('pg')", "unused.js": ""}},
		"paths of an extended file": {imports.JavaScript, files{"main.ts": "import '@app/db'", "tsconfig.json": `{"extends": "./c/base"} // c`, "c/base.json": `{"compilerOptions": {"paths": {"@app/*": ["../lib/*"]}}}`, "lib/db.ts": pg, "lib/unused.ts": ""}},
		"a framework's alias":       {imports.JavaScript, files{"main.ts": "import a from '~/db'", "app/db.ts": pg, "app/unused.ts": ""}},
		"subpath imports":           {imports.JavaScript, files{"main.js": "import a from '#db'", "package.json": `{"imports": {"#*": {"default": "./l/*.js"}}}`, "l/db.js": pg, "l/unused.js": ""}},
		"a workspace": {imports.JavaScript, files{
			"apps/w/main.ts": "import a from '@acme/kit/db'", "apps/w/package.json": `{"dependencies": {"@acme/kit": "workspace:*"}}`,
			"pnpm-workspace.yaml": "packages: [apps/*, libs/*]", "libs/k/package.json": `{"name": "@acme/kit", "exports": {"./*": "./dist/*.js"}}`,
			"libs/k/src/db.ts": pg, "libs/k/src/unused.ts": "",
		}},
		"Python's src layout": {imports.Python, files{"s/main.py": "import os\nfrom shop import (\n db as d,\n)", "src/shop/db.py": "from .x import y", "src/shop/x.py": "import psycopg", "src/shop/unused.py": ""}},
		"Python's __init__":   {imports.Python, files{"main.py": "import db.text", "db/__init__.py": "def f():\n  import sqlalchemy", "db/text.py": "", "unused/text.py": ""}},
		"Ruby":                {imports.Ruby, files{"bin/main.rb": "require_relative '../lib/db'", "lib/db.rb": "require 'x'", "lib/x.rb": "require 'pg'", "lib/unused.rb": ""}},
		"PHP":                 {imports.PHP, files{"main.php": `<?php use App\db\Job;`, "composer.json": `{"autoload": {"psr-4": {"App\\": "src/"}}}`, "src/db/Job.php": "Pool::get();", "src/db/Pool.php": `new \PDO($dsn);`, "src/unused/Job.php": ""}},
		"Go":                  {imports.Go, files{"cmd/main.go": "import (\n\"os\"\nx \"shop/db\"\n)", "go.mod": "module shop", "db/a.go": `import "database/sql"`, "unused/a.go": "", "unused/a_test.go": `import "database/sql"`}},
		"Rust":                {imports.Rust, files{"src/main.rs": "mod db;", "Cargo.toml": "[dependencies]\nmy-store = { path = 's' }", "src/db.rs": "use my_store::x;", "s/Cargo.toml": "[dependencies]\nsqlx = '0.8'", "s/src/lib.rs": "sqlx::query()", "src/unused.rs": ""}},
		".NET":                {imports.DotNet, files{"a/main.csproj": `<ProjectReference Include="..\db\x.csproj" />`, "db/x.csproj": "", "db/In/A.cs": "using Npgsql;", "unused/x.csproj": ""}},
	} {
		if graph := follow(c.language, c.project); graph.Clients() != imports.Database || graph.IsPartial {
			t.Errorf("%s: %+v", name, graph)
		}
		for file, text := range c.project {
			if strings.Contains(file, "main.") {
				c.project[file] = strings.ReplaceAll(text, "db", "unused")
			}
		}
		if graph := follow(c.language, c.project); graph.Clients() != 0 || graph.IsPartial {
			t.Errorf("%s, the twin: %+v", name, graph)
		}
	}
}

func TestImportsThatDoNotRunAreLeftOut(t *testing.T) {
	for language, project := range map[imports.Language]files{
		imports.JavaScript: {"main.ts": "import type { Pool } from 'pg'\n// import 'redis'\nlog(`copied from 'mysql2'`)\nimport './a.css'"},
		imports.Python:     {"main.py": "import os\nif TYPE_CHECKING:\n    import psycopg\n    from redis import Redis\n# import pymongo\nprint('we import boto3')"},
	} {
		if graph := follow(language, project); graph.Clients() != 0 || graph.IsPartial {
			t.Errorf("%+v", graph)
		}
	}
}

func TestSaysWhenItHasNotSeenEverything(t *testing.T) {
	chain := files{"main.js": "require('./m0'); require('./config')", "config.js": "process.env.SHOP_DSN"}
	for i := range 30 {
		chain[fmt.Sprintf("m%d.js", i)] = fmt.Sprintf("require('./m%d')", (i+1)%30)
	}
	if graph := follow(imports.JavaScript, chain); !graph.IsPartial || len(graph.Modules) != 20 || !graph.Names("SHOP_DSN") {
		t.Errorf("a long chain gives %d modules, partial: %v", len(graph.Modules), graph.IsPartial)
	}
	for _, text := range []string{"require('./missing')", "require(name)", "import(`./jobs/${name}`)", "import a from '@/missing'"} {
		if !follow(imports.JavaScript, files{"main.js": text}).IsPartial {
			t.Errorf("%s is taken to be whole", text)
		}
	}
}

func TestVariablesAndFiles(t *testing.T) {
	graph := follow(imports.Python, files{"main.py": `
class S(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="APP_", env_file=(".env", f"../.env.{stage}", ".env.example"))
    queue_url: str
# os.environ["OLD_URL"]
os.environ["LIVE_DATABASE_URL"]; open("config/settings.yaml"); open("out.json"); print("see .env")`})
	for name, want := range map[string]bool{"APP_QUEUE_URL": true, "LIVE_DATABASE_URL": true, "DATABASE_URL": false, "OLD_URL": false} {
		if graph.Names(name) != want {
			t.Errorf("names %s: %v", name, !want)
		}
	}
	var names []string
	for _, file := range append(graph.DotenvFiles(), graph.SettingsFiles()...) {
		names = append(names, file.Name)
	}
	if !slices.Equal(names, []string{".env", "../.env.", "config/settings.yaml"}) {
		t.Errorf("the files are %q", names)
	}
}
