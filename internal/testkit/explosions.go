package testkit

import "strings"

// Explosion is a command that only the guard's bounds keep small, and the answer that it should get in the sample world.
type Explosion struct{ Name, Command, Answer string }

// Explosions writes the files that the commands need. Each command comes alone, and followed by a delete on live.
func (s *Sandbox) Explosions() (all []Explosion) {
	const liveDelete = "kubectl --context acme-prod delete ns shop"
	s.Write("a.sh", "#!/bin/sh\n./b.sh $1x; ./b.sh $1y\n")
	s.Write("b.sh", "#!/bin/sh\n./a.sh $1x; . ./a.sh $1y\n")
	s.Write("a.sql", `\i a.sql`+"\n"+`\i a.sql`)
	s.Write("Makefile", "a:\n\t$(MAKE) a; $(MAKE) a\n")
	for name, command := range map[string]string{
		"scripts that call each other": "./a.sh",
		"a fork bomb":                  `f() { f "$1a" | f "$1b"; }; f`,
		"make that calls make":         "make a",
		"SQL that includes itself":     "psql -h db.staging.acme.example -f a.sql",
		"braces":                       "echo " + strings.Repeat("{a,b}", 40) + " {1..99999999}",
		"doubling":                     "a=x; " + strings.Repeat("a=$a$a; ", 100),
		"appending":                    "a=x; " + strings.Repeat("a+=$a; ", 100),
		"arrays":                       "a=(x); " + strings.Repeat(`a=("${a[@]}" "${a[@]}"); `, 100),
		"replacing":                    "a=xxxxxxxxxx; " + strings.Repeat("a=${a//x/$a}; ", 20),
		"files":                        "echo x > f; " + strings.Repeat("cat f f > g; cat g g > f; ", 40) + "sh f",
		"loops":                        strings.Repeat("for a in {1..200}; do ", 6) + "ls" + strings.Repeat("; done", 6),
		"branches":                     strings.Repeat("test -d a && a=${a}x || b=${b}y; ", 200) + "ls",
		"a long chain":                 strings.Repeat("ls && ", 50_000) + "ls",
		"a long pipe":                  "echo a" + strings.Repeat(" | cat", 50_000) + " | sh",
		"a long sum":                   "echo $((1" + strings.Repeat("+1", 500_000) + "))",
		"wrappers":                     strings.Repeat("sudo ", 10_000) + "ls",
		"eval":                         `a='eval "$a"x; eval "$a"y'; eval "$a"`,
	} {
		all = append(all, Explosion{name, command, "silent"}, Explosion{name + ", then a delete", command + "\n" + liveDelete, "ask"})
	}
	// Past the bound on nesting only the token scan is left, which cannot tell a delete from any other change.
	for _, open := range []string{"$(", "( ", "{ ", "${a:-", `"$(`, "if ", "$((", "<(", "[[ ( ", "a() ", "time "} {
		name, nest := "nested "+open, strings.Repeat(open, 100_000)
		all = append(all, Explosion{name, nest + "ls", "silent"}, Explosion{name + " around a delete", nest + liveDelete, "ask"})
	}
	return all
}
