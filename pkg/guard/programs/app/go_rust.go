package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var goAndRustRows = []engine.Program{
	{
		Names:      "go",
		Capability: policy.CapDatabase,
		Model:      goTool,
		Grammar:    flags.Grammar{Words: true, Switches: "-v -race -short -cover", Valued: "-C -tags -ldflags -mod -run -count -timeout -o"},
		Examples: `
		destroy DATABASE_URL=postgres://db.prod.acme.example/shop go test ./...
		unknown go run ./cmd/backfill --dsn postgres://db.prod.acme.example/shop
		elsewhere go build -ldflags '-X main.api=api.acme.example' ./...`,
	},
	{
		Names:      "cargo",
		Capability: policy.CapDatabase,
		Model:      cargo,
		Grammar: flags.Grammar{
			Letters: "qrv", Switches: "--release --locked --workspace",
			Valued: "-C --manifest-path --bin --example -p --package -F --features --profile --target",
		},
		Examples: `unknown DATABASE_URL=postgres://db.prod.acme.example/shop cargo run --bin backfill`,
	},
}

// goArguments gives the words after `go run` or `go test` and their flags: the package or the files, and then the program's own.
func goArguments(c *engine.Call) []string {
	grammar := c.Program.Grammar
	grammar.StopAt = 1
	return c.Parse(grammar, c.Argv[slices.Index(c.Argv, c.Operand(0))+1:]).Operands
}

func goTool(c *engine.Call) {
	c.Dir = c.Path(c.Value("-C"))
	c.SetAction(c.Operand(0))
	switch c.Operand(0) {
	case "version", "env", "list", "doc":
		c.Offline()
	case "test":
		RunTests(c)
	case "build", "install":
		goBuild(c)
	case "tool":
		c.Start(goArguments(c)...)
	case "run":
		goRun(c, goArguments(c))
	}
}

func goRun(c *engine.Call, words []string) {
	if len(words) == 0 {
		return
	}
	module, _, _ := strings.Cut(strings.TrimPrefix(c.InFile("go.mod", "").Text, "module "), "\n")
	folder, isOwn := strings.CutPrefix(words[0], module+"/")
	if host, _, _ := strings.Cut(words[0], "/"); !isOwn && strings.Contains(strings.Trim(host, "."), ".") && path.Ext(host) != ".go" ||
		strings.HasSuffix(words[0], "/relaybay") {
		name, _, _ := strings.Cut(path.Base(words[0]), "@") // a published tool, run from its source
		c.Start(append([]string{name}, words[1:]...)...)
		return
	}
	runCompiled(c, imports.Go, words[1:], nil, func() []string {
		if path.Ext(words[0]) != ".go" {
			return imports.GoFiles(c, c.Path(folder), false)
		}
		var files []string
		for _, word := range words {
			if path.Ext(word) == ".go" {
				files = append(files, c.Files(word)...)
			}
		}
		return files
	})
}

func cargo(c *engine.Call) {
	if strings.HasPrefix(c.Operand(0), "+") { // cargo +nightly
		c.Skip(1)
	}
	if at := slices.IndexFunc(c.Argv, func(word string) bool { return path.Ext(word) == ".rs" }); at > 0 && slices.Contains(c.Argv[:at], "-Zscript") {
		runCompiled(c, imports.Rust, c.Argv[at+1:], nil, func() []string { return nil }) // its dependencies are in no manifest
		return
	}
	c.SetAction(c.Operand(0))
	switch c.Operand(0) {
	case "version":
		c.Offline()
	case "sqlx", "shuttle":
		c.Start(c.Argv[1:]...)
	case "lambda":
		lookup.DeploysByName(c, []string{c.Operand(1)})
	case "test", "t", "nextest":
		RunTests(c)
	case "run", "r", "make", "xtask", "watch":
		runCompiled(c, imports.Rust, c.From(1), nil, func() []string { return []string{cargoEntry(c)} })
	}
}

// cargoPackage gives the folder of the package that the call names, or of the nearest one.
func cargoPackage(c *engine.Call) string {
	if manifest := c.Value("--manifest-path"); manifest != "" {
		return path.Dir(c.Path(manifest))
	}
	file, _, _ := toolconfig.FindUpward(c, c.Dir, "Cargo.toml")
	name := c.Value("-p --package")
	if c.Operand(0) == "xtask" {
		name = "xtask"
	}
	member, _, _ := toolconfig.FindIn(c, path.Dir(file), path.Join(name, "Cargo.toml"), "crates/"+name+"/Cargo.toml")
	return path.Dir(cmp.Or(member, file))
}

func cargoEntry(c *engine.Call) string {
	dir, name, folder := cargoPackage(c), c.Value("--bin --example"), "src/bin/"
	if c.Has("--example") {
		folder = "examples/"
	}
	files := []string{folder + name + ".rs", folder + name + "/main.rs", "src/main.rs"}
	for _, binary := range toolconfig.ReadDocument(c, dir+"/Cargo.toml").Get("bin").Items() {
		if file := binary.Get("path").Text(); file != "" && binary.Get("name").Text() == name {
			files = []string{file}
		}
	}
	file, _, _ := toolconfig.FindIn(c, dir, files...)
	return file
}
