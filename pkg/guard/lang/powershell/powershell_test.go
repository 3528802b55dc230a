package powershell_test

import (
	"strings"
	"testing"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/powershell"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// recorder is a machine that notes each program, with its folder unless that is /p and with $STAGE if that is set.
type recorder struct {
	toolconfig.Files
	seen []string
}

func (m *recorder) Run(cmd *bash.Command) bash.Stream {
	if cmd.Args[0] == "cat" {
		return m.Open(cmd.Path(cmd.Args[len(cmd.Args)-1]))
	}
	line := strings.Join(cmd.Args, " ")
	if stage := cmd.Env.Get("STAGE"); stage != "" {
		line = "STAGE=" + stage + " " + line
	}
	if cmd.Dir != "/p" {
		line = cmd.Dir + ": " + line
	}
	if cmd.Stdin != nil {
		line += " < " + strings.TrimSpace(cmd.Stdin.Read())
	}
	m.seen = append(m.seen, line)
	return bash.Unseen
}

func (m *recorder) Open(path string) bash.Stream {
	if text, exists := m.Files[path]; exists {
		return bash.Text(text)
	}
	return nil
}

func (m *recorder) Write(_ bash.Process, path string, content bash.Stream, _ bool) {
	m.seen = append(m.seen, path+" = "+strings.TrimSpace(content.Read()))
}

func (m *recorder) Exists(path string) bool                 { return m.Open(path) != nil }
func (m *recorder) Unread(bash.Process, string) bash.Stream { return bash.Unseen }
func (m *recorder) Resolve(dir, name string) string         { return hostpath.Absolute(dir, name) }
func (m *recorder) Absent(_, _ string) string               { return "" }
func (m *recorder) Lost(_ bash.Process, _, _ string)        { m.seen = append(m.seen, "lost") }

func follow(script string) string {
	machine := &recorder{Files: toolconfig.Files{
		"/p/.env":           "# note\nSTAGE=\"prod\"\n",
		"/p/db/a.sql":       "A",
		"/p/db/b.sql":       "B",
		"/p/ops/deploy.ps1": "param([string]$To = 'dev', [switch]$Dry)\nif ($Dry) { exit }\ncd $PSScriptRoot; ship $To",
	}}
	env := (*bash.Env)(nil).With(bash.Value{Name: "HOME", Text: "/home/a"})
	powershell.Run(bash.Start(machine, "/p", env, len(script)), script)
	return strings.ReplaceAll(strings.Join(machine.seen, "; "), bash.Hole, "?")
}

func TestFollows(t *testing.T) {
	for _, c := range [][2]string{
		{`$h = 'db'; $P = @{ port = 1 + 2 }; PSQL.exe -h "$H.prod" -p $p.Port`, "psql -h db.prod -p 3"},
		{`$env:stage = 'prod'; a; Remove-Item Env:\stage; b`, "STAGE=prod a; b"},
		{`cd infra\prod; a .\x\y '\dt'; pushd ~; b; popd; c`, `/p/infra/prod: a ./x/y \dt; /home/a: b; /p/infra/prod: c`},
		{`foreach ($n in 1..2) { ssh "web$n" }; 'a', 'b' | % { x $_ }`, "ssh web1; ssh web2; x a; x b"},
		{`'a', 'b' | ? { $_ -ne 'a' } | ForEach-Object { x $_ }`, "x b"},
		{`for ($i = 0; $i -lt 9; $i++) { ssh "web$i" }`, "ssh web?"},
		{`$s = 'dev'; if (probe) { $s = 'prod' }; ship $s`, "probe; ship dev; ship prod"},
		{`$s = 'dev'; if ($s -eq 'prod') { a } elseif (!$s) { b } else { c }; switch ($s) { default { d } dev { e } }`, "c; e"},
		{`try { a; throw 'x'; b } catch { c } finally { d }`, "a; c; d"},
		{`function Go($To, [switch]$Now) { $x = 1; ship $To @args; return; no }; $x = 2; go -Now -t prod -v; y $x`, "ship prod -v; y 2"},
		{`.\ops\deploy.ps1 -Dry; .\ops\deploy prod`, "/p/ops: ship prod"},
		{`$o = @{ Uri = 'https://h/x'; Method = 'Delete' }; irm @o`, "curl -X DELETE https://h/x"},
		{`iwr -UseBasicParsing https://h -Me Post -Body (@{ q = 'a' } | ConvertTo-Json)`, `curl -X POST --data-raw {"q":"a"} https://h`},
		{`Get-Content db\a.sql | psql; gci db -Filter *.sql | % { psql -f $_.FullName }`, "psql < A; psql -f /p/db/a.sql; psql -f /p/db/b.sql"},
		{`gc .env | % { if ($_ -match '^([^#=]+)=(.*)$') { [Environment]::SetEnvironmentVariable($matches[1], $matches[2].Trim('"')) } }; a`, "STAGE=prod a"},
		{`gc .env | % { $n, $v = $_ -split '=', 2; if ($n -notlike '#*') { Set-Item "env:$n" $v } }; a`, `STAGE="prod" a`},
		{`'x' > $HOME\f; Set-Content g -Value y; rm -r -fo a,b; del c -WhatIf; a 2> $null`, "/home/a/f = x; /p/g = y; rm -r -- a b; a"},
		{`iex "ship $('pr' + 'od')"; Start-Process a -Wait -ArgumentList 'b "c d"', e`, "ship prod; a b c d e"},
		{`cmd /c "set STAGE=prod && a %STAGE%"; b`, "STAGE=prod a prod; b"},
		{`$s = New-PSSession web1; icm -Session $s { rm x }`, "ssh web1 pwsh -Command ' rm x '"},
		{`Remove-RDSDBInstance -DBInstanceIdentifier shop -ProfileName live`, "aws rds delete-dbinstance --profile live shop"},
		{`Write-Host "kubectl delete"; Get-Date # ship`, ""},
		{`$k = 'same'; if ($u) { $a = 1 }; if ($u) { $b = 1 }; if ($u) { $c = 1 }; if ($u) { $d = 1 }; ship $k $a`, "ship same ?"},
		{`Set-Alias d dropdb; D shop; Compress-Archive src a.zip; Expand-Archive a.zip out`, "dropdb shop; /p/a.zip = ?; unzip -d out a.zip"},
		{`a; b "c`, "a; lost"},
	} {
		if got := follow(c[0]); got != c[1] {
			t.Errorf("%s\n\tgot  %s\n\twant %s", c[0], got, c[1])
		}
	}
}

func TestEndsWhatWouldNot(t *testing.T) {
	for _, script := range []string{
		`function f { f; f }; f`,
		`$x = 'iex $x; iex $x'; iex $x`,
		`$s = 'ab'; 1..200 | % { $s = "$s$s" }; a`,
		`$l = 1, 2; 1..200 | % { $l = $l, $l }; a "$l"`,
		`1..200 | % { 1..200 | % { 1..200 | % { $n = $_ } } }; a`,
	} {
		if got := follow(script); !strings.Contains(got, "lost") {
			t.Errorf("%s gives %.80s", script, got)
		}
	}
}
