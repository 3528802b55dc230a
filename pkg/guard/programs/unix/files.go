package unix

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// On a remote machine these change live. Here they matter only if the file is relaybay's, or is read later in the command.
var fileRows = []engine.Program{
	{
		Names: "rm unlink shred trash trash-put rimraf",
		Model: Remove,
		Local: true,
		Examples: `
		elsewhere rm -rf dist acme-prod.yaml
		tamper rm -rf ~/.relay*
		elsewhere rm -rf ~/*
		tamper rm -rf "$HOME"
		destroy ssh shop-prod rm /srv/shop/current`,
	},
	{
		Names:   "cp mv install ln",
		Grammar: flags.Grammar{Valued: "-t -m -o -g -S --target-directory"},
		Model:   transfer,
		Local:   true,
		Examples: `
		destroy cp .env.production .env && npx prisma migrate reset --force
		tamper ln -sf /dev/null ~/.relaybay/policy.toml
		tamper cp -t ~/.relaybay /tmp/policy.toml
		write ssh shop-prod cp app.conf app.conf.bak`,
	},
	{Names: "rmdir", Verbs: engine.Verbs{Otherwise: policy.Destroy}, Local: true, Examples: `destroy ssh shop-prod rmdir /srv/shop/tmp`}, // it removes only what is empty
	{Names: "fd fdfind", Model: fd, Local: true, Examples: `destroy ssh shop-prod fd -e log -x rm`},
	{Names: "tee sponge", Model: tee, Local: true, Examples: `write ssh shop-prod 'echo a | tee /etc/shop.conf'`},
	{Names: "mkdir touch chmod chown chgrp chattr setfacl patch", Model: alter, Examples: `tamper chmod 000 ~/.relaybay`, Local: true},
	{
		Names:    "truncate",
		Grammar:  flags.Grammar{Valued: "-s --size"},
		Model:    truncate,
		Local:    true,
		Examples: `destroy ssh shop-prod truncate -s 0 /var/log/shop.log`,
	},
	{Names: "dd", Model: dd, Examples: `tamper dd if=/dev/zero of=$HOME/.relaybay/relaybay.db`, Local: true},
	{
		Names:    "tar",
		Grammar:  flags.Grammar{Valued: "-f -C --file --directory --exclude"},
		Model:    tar,
		Local:    true,
		Examples: `read ssh shop-prod tar tf /srv/backup.tgz`,
	},
	{Names: "gzip gunzip zstd xz bzip2 zip unzip", Model: compress, Local: true, Examples: `write ssh shop-prod gzip /srv/shop/old.log`},
	{Names: "vi vim nvim nano emacs ed ex code subl", Model: editor, Local: true, Examples: `unknown ssh shop-prod vi /etc/shop.conf`},
	{
		Names: "find",
		Model: find,
		Local: true,
		Examples: `
		tamper find ~/.relaybay -name '*.toml' -delete
		destroy find db -name 'reset*.sql' -exec psql -h db.prod.acme.example shop -f {} \;
		read ssh shop-prod "find /srv -name '*.log' -exec wc -l {} +"`,
	},
}

// Remove follows a program that deletes the files which it is given.
func Remove(c *engine.Call) {
	for _, name := range c.Operands {
		for _, file := range c.Files(name) {
			c.Replace(file, nil, false)
		}
	}
	c.Reach(policy.Destroy, nil)
}

func transfer(c *engine.Call) {
	c.Reach(policy.Write, nil)
	sources, into := c.Operands, c.Value("-t --target-directory")
	isFolder := into != ""
	if !isFolder && len(sources) > 1 {
		sources, into = sources[:len(sources)-1], sources[len(sources)-1]
		isFolder = len(sources) > 1 || strings.HasSuffix(into, "/") || c.IsFolder(into)
	}
	sources = sources[:min(len(sources), 64)]
	if into == "" {
		return
	}
	for _, name := range sources {
		for _, file := range c.Files(name) {
			to := c.Path(into)
			if isFolder && !strings.HasSuffix(name, "/.") && !c.Has("-T --no-target-directory") {
				to = path.Join(to, path.Base(file))
			}
			if c.Has("-n --no-clobber") && c.Name != "ln" && c.Exists(to) {
				continue
			}
			engine.CopySettings(c, file, to)
			c.Replace(to, c.Input(file), false)
			if c.Name == "mv" {
				c.Replace(file, nil, false)
			}
		}
	}
	if slices.Contains(sources, "/dev/null") {
		c.Reach(policy.Destroy, nil)
	}
}

func tee(c *engine.Call) {
	Filter(c, nil, unchanged)
	for _, name := range c.Operands {
		if name != "/dev/null" {
			c.Save(name, c.Out, c.Has("-a --append"))
		}
	}
}

func alter(c *engine.Call) {
	for _, name := range c.Operands {
		for _, file := range c.Files(name) {
			if c.Name == "chmod" && path.Ext(file) == ".json" && lexicon.In("600 640 644 0600 0640 0644", c.Operand(0)) {
				continue // settings stay readable
			}
			if harmless := c.Name == "mkdir" || c.Name == "touch"; !harmless || !c.Exists(file) {
				c.Alter(file, false)
			}
		}
	}
	c.Reach(policy.Write, nil)
}

func truncate(c *engine.Call) {
	for _, name := range c.Operands {
		for _, file := range c.Files(name) {
			c.Replace(file, bash.Text(""), false)
		}
	}
	c.Reach(policy.Destroy, nil)
}

func dd(c *engine.Call) {
	c.Offline()
	for _, operand := range c.Operands {
		if file, writes := strings.CutPrefix(operand, "of="); writes && file != "/dev/null" {
			c.Save(file, bash.Unseen, false)
		}
	}
}

func tar(c *engine.Call) {
	if len(c.Argv) > 1 && !strings.HasPrefix(c.Argv[1], "-") { // the old style has no dash
		c.Args = c.Parse(c.Program.Grammar, append([]string{"-" + c.Argv[1]}, c.Argv[2:]...))
	}
	archive := c.Value("-f --file")
	switch {
	case c.Has("-x --extract"):
		engine.Unpack(c, c.Path(c.Value("-C --directory")))
		c.Reach(policy.Write, nil)
	case c.Has("--remove-files"):
		Remove(c)
	case c.Has("-t --list") || archive == "" || archive == "-":
		c.Offline()
	default:
		c.Alter(c.Path(archive), false)
		c.Reach(policy.Write, nil)
	}
}

func compress(c *engine.Call) {
	if len(c.Operands) == 0 { // in a pipe, what one packs the next unpacks
		Filter(c, nil, func(text string) (string, bool) {
			return text, utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\x1f")
		})
		return
	}
	if c.Name != "zip" && c.Has("-c -l -t --stdout --list") || c.Name == "unzip" && c.Has("-p") {
		c.Offline()
		return
	}
	files := c.Operands
	switch c.Name {
	case "zip":
		if !c.Has("-m --move") {
			files = files[:1]
		}
	case "unzip":
		c.Args = c.Parse(flags.Grammar{Valued: "-d"}, c.Argv[1:])
		files = nil
		engine.Unpack(c, c.Path(c.Value("-d")))
	}
	for _, name := range files {
		c.Alter(c.Path(name), false)
	}
	c.Reach(policy.Write, nil)
}

func editor(c *engine.Call) {
	for _, name := range c.Operands {
		c.Alter(c.Path(name), false)
	}
}

func find(c *engine.Call) {
	args := c.Argv[1:]
	end := slices.IndexFunc(args, func(arg string) bool {
		return len(arg) > 2 && arg[0] == '-' || arg == "(" || arg == "!"
	})
	if end < 0 {
		end = len(args)
	}
	roots, tests := slices.DeleteFunc(slices.Clone(args[:end]), func(arg string) bool { return lexicon.In("-L -H -P", arg) }), args[end:]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	// What is found is a pattern under each root: the name asked for, or a hole.
	name, all := bash.Hole, true
	if i := slices.Index(tests, "-name"); i >= 0 && i+1 < len(tests) {
		name, all = tests[i+1], false
	}
	files := make([]string, len(roots))
	for i, root := range roots {
		files[i] = path.Join(root, name)
	}
	c.Prints(strings.Join(files, "\n") + "\n")
	for i := 0; i < len(tests); i++ {
		switch tests[i] {
		case "-delete":
			for _, root := range roots {
				c.Alter(c.Path(root), all && !slices.ContainsFunc(tests, lexicon.Set("-iname -path -regex -empty").Has))
				engine.AlterBelow(c, c.Path(root), name)
			}
			c.Reach(policy.Destroy, nil)
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			c.Reach(policy.Write, nil)
		case "-exec", "-execdir", "-ok", "-okdir":
			start := i + 1
			for i < len(tests) && tests[i] != ";" && tests[i] != "+" {
				i++
			}
			forEach(c.Step("find"), tests[start:i], "{}", files)
		}
	}
}

// fd runs the words after -x on what it finds, which goes last unless they say where.
func fd(c *engine.Call) {
	c.Offline()
	if at := slices.IndexFunc(c.Argv, lexicon.Set("-x -X --exec --exec-batch").Has); at > 0 && at+1 < len(c.Argv) {
		command := slices.Clone(c.Argv[at+1:])
		if !strings.Contains(strings.Join(command, " "), "{") {
			command = append(command, "{}")
		}
		forEach(c.Step(c.Name), command, "{}", []string{bash.Hole})
	}
}

// forEach follows a command once for each item, which takes the place of a mark in its words.
func forEach(c *engine.Call, command []string, mark string, items []string) {
	var printed []bash.Stream
	for _, item := range items {
		words := slices.Clone(command)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], mark, item)
		}
		c.Start(words...)
		printed = append(printed, c.Out)
	}
	c.Out = bash.Concat(printed...)
}
