package syntax_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"relaybay/pkg/guard/lang/powershell/syntax"
	"relaybay/pkg/textfile"
)

func written(t testing.TB) []string {
	text, err := os.ReadFile("testdata/scripts.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "\n----\n")
}

// generated joins awkward words at random, with a fixed seed.
func generated(count int) []string {
	words := append(strings.Fields(`a --b=c -d -e:f -g.h $v $v.w $v/x ${v}y $env:P\q $(i) (j) @(k) @{l=m} @n {o} 'p' "q$v" "$(r)" s'|'t
		u,v 1 2>&1 >w -- . .. * [x] a=b http://h/p?q=1 % ? --y="z"`),
		"| next", "|next", "; next", "&& next", "|| & 'next'", "\nnext", "# ; \nnext", "`\n", "`;", `"a ""b"" c"`, "<# ; #>")
	random := rand.New(rand.NewPCG(1, 2))
	scripts := make([]string, count)
	for i := range scripts {
		scripts[i] = "run"
		for range 1 + random.IntN(7) {
			scripts[i] += " " + words[random.IntN(len(words))]
		}
	}
	return scripts
}

// shipped gives the scripts that come with pwsh, which are long and were written by others.
func shipped(pwsh string) []string {
	program, _ := filepath.EvalSymlinks(pwsh)
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(program), "Modules", "*", "*.ps*1"))
	if len(files) == 0 { // conda-forge's pwsh is a launcher
		files, _ = filepath.Glob(filepath.Join(filepath.Dir(program), "..", "powershell", "Modules", "*", "*.ps*1"))
	}
	var scripts []string
	for _, file := range files {
		if text, err := textfile.Read(file, 256<<10); err == nil && !strings.ContainsAny(text, "‘’“”–—") {
			scripts = append(scripts, text)
		}
	}
	return scripts
}

type answer struct {
	Valid    bool
	Commands [][]struct {
		Source   string
		Constant *string
	}
}

func askPwsh(t *testing.T, pwsh string, scripts []string) []answer {
	input, _ := json.Marshal(scripts)
	cmd := exec.Command(pwsh, "-NoProfile", "-NonInteractive", "-File", "testdata/split.ps1")
	cmd.Env = []string{"HOME=" + t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	var answers []answer
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil || len(answers) != len(scripts) {
		t.Fatalf("pwsh gave %d answers for %d scripts: %v", len(answers), len(scripts), err)
	}
	return answers
}

func TestSplitsAsPwshDoes(t *testing.T) {
	pwsh, err := exec.LookPath(cmp.Or(os.Getenv("RELAYBAY_TEST_PWSH"), "pwsh"))
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("pwsh is not installed: put it on the PATH, or set RELAYBAY_TEST_PWSH")
	} else if err != nil {
		t.Fatal(err)
	}
	scripts := slices.Concat(written(t), generated(1500), shipped(pwsh))
	valid, commands := 0, 0
	for i, want := range askPwsh(t, pwsh, scripts) {
		if !want.Valid { // it would not run, so any reading is safe
			continue
		}
		valid, commands = valid+1, commands+len(want.Commands)
		got := syntax.Parse(scripts[i])
		if got.Rejected != "" || len(got.Commands) != len(want.Commands) {
			t.Errorf("%.200q: %d commands, want %d; rejected %.200q", scripts[i], len(got.Commands), len(want.Commands), got.Rejected)
			continue
		}
		for n, command := range got.Commands {
			same := len(command.Words) == len(want.Commands[n])
			for w := 0; same && w < len(command.Words); w++ {
				word, wanted := command.Words[w], want.Commands[n][w]
				text, isText := word.Value.(*syntax.Text)
				same = word.Source == wanted.Source && (!isText || wanted.Constant == nil || text.Value == *wanted.Constant)
			}
			if !same {
				t.Errorf("%.200q: the words are %+v, want %+v", scripts[i], command.Words, want.Commands[n])
			}
		}
	}
	t.Logf("compared %d commands in %d scripts", commands, valid)
	if valid < len(scripts)/2 {
		t.Errorf("pwsh accepts only %d of %d scripts", valid, len(scripts))
	}
}

func TestKeepsWhatStandsBeforeAnError(t *testing.T) {
	for text, rejected := range map[string]string{
		"a; b 'c":                           "b 'c",
		"a\n}\nb":                           "\n}\nb",
		"a; " + strings.Repeat("(", 50_000): strings.Repeat("(", 50_000),
	} {
		if got := syntax.Parse(text); len(got.Statements) != 1 || got.Rejected != rejected {
			t.Errorf("%.20q gives %d statements and rejects %.20q", text, len(got.Statements), got.Rejected)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, script := range written(f) {
		for _, length := range []int{len(script) / 3, len(script) / 2, len(script)} {
			f.Add(script[:length])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := syntax.Parse(text); len(got.Rejected) > len(text) {
			t.Errorf("%q rejects %q", text, got.Rejected)
		}
	})
}
