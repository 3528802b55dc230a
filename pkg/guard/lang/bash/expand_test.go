package bash_test

import (
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/pkg/guard/lang/bash"
)

// shown is a machine with one program, show, which lists its arguments.
type shown struct{ strings.Builder }

const show = `show() { for word; do printf '<%s>' "$word"; done; printf '\n'; }` + "\n"

func (s *shown) Run(cmd *bash.Command) bash.Stream {
	switch cmd.Args[0] {
	case "printf":
		return bash.Text(bash.Printf(cmd.Args[1], cmd.Args[2:]))
	case "cat":
		return cmd.Stdin
	}
	for _, word := range cmd.Args[1:] {
		s.WriteString("<" + word + ">")
	}
	s.WriteString("\n")
	return nil
}

func (*shown) Open(file string) bash.Stream {
	if file == "/etc/passwd" {
		return bash.Text("deploy:x:1001:1001::/srv/deploy:/bin/sh\n")
	}
	return nil
}

func (*shown) Resolve(dir, name string) string               { return path.Join(dir, name) }
func (*shown) Unread(bash.Process, string) bash.Stream       { return nil }
func (*shown) Write(bash.Process, string, bash.Stream, bool) {}
func (*shown) Exists(string) bool                            { return false }
func (*shown) Glob(string) []string                          { return nil }
func (*shown) Absent(_, _ string) string                     { return "" }
func (s *shown) Lost(_ bash.Process, text, cause string)     { s.WriteString(cause + ": " + text) }

const variables = `HOME=/home/ann; set -f -- one 'two words' '' four
e=; n=7; name=url; s='  a  b '; csv='a,b,,c, d,'; star='*'; url='postgres://app:pw@db.prod.example:5432/shop.tar.gz'
list=(x 'y z' '' Wörter); none=(); declare -A map=([db-live]=prod); declare -n ref=url
`

func followed(script string) string {
	var machine shown
	bash.Start(&machine, "/", nil, len(script)).Script(variables+script, "sh")
	return machine.String()
}

// realBash gives a way to run scripts, which call nothing but show, cat and the shell's own commands.
func realBash(t *testing.T) func(script string) string {
	t.Helper()
	if err := exec.Command("bash", "-c", "((BASH_VERSINFO >= 5))").Run(); err != nil && os.Getenv("CI") == "" {
		t.Skip("Bash 5 is not installed")
	}
	return func(script string) string {
		cmd := exec.Command("bash", "-c", show+variables+script, "sh")
		cmd.Env = []string{"LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}
		output, _ := cmd.CombinedOutput() // a failure shows in the output
		return string(output)
	}
}

var parameters = strings.Fields(`$e $n $s $csv $star $unset $1 $2 $# $@ $* ${9} $list $ref ${!ref} ${!name} ${!name:-x} ${#url} ${#list[3]}
	${list[@]} ${list[*]} ${list[1]} ${list[-1]} ${list[n-6]} ${list[9]} ${#list[@]} ${!list[@]} ${none[@]} ${#none[@]} ${n[@]} ${n[0]}
	${map[db-live]} ${map[other]} ${map[@]} ${!map[@]} ${e:-$s} ${e-x} ${unset-"$s"} ${unset:-} ${n:-x} ${n:+"$s"} ${e:+x} ${e+x}
	${unset:-'q'} ${unset:-${e:-deep}} ${new:=$s} ${n:?} ${1+"$@"} ${none[@]+"${none[@]}"} ${list[@]+"${list[@]}"} ${none[@]:-x}
	${url:3} ${url:3:4} ${url:(-2)} ${url:2:-3} ${url:99} ${url::n} ${list[3]:1:2} ${@:2} ${@:1:2} ${*:2} ${list[@]:1:2}
	${url#*:} ${url##*:} ${url%.*} ${url%%.*} ${url#"$star"} ${url#$star/} ${url%[a-z]?} ${url#nothing} ${url%\.gz} ${list[@]#?}
	${url/p/P} ${url//p/P} ${url//[:.]} ${url/#post/} ${url/%gz/xz} ${url/:*@/@} ${url//\//-} ${csv//,/\/} ${url/$e/x} ${list[@]/#/-}
	${url^} ${url^^} ${list[3],} ${list[@],,} ${url^^[aeiou]} ${url@U} ${s@Q} ${n@A}
	$((n*2+1)) $((n/2-n%4)) $((-n**2)) $((n>3?0x1f:017)) $((n<3||!e)) $((n&&unset)) $((n<<2|1^8&~2)) $((2#101,10#09)) $((n>=7==1))`)

func word() *rapid.Generator[string] {
	parameter := rapid.SampledFrom(parameters)
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(
		parameter,
		rapid.Map(parameter, func(text string) string { return `"` + text + `"` }),
		rapid.Map(parameter, func(text string) string { return `"\"-` + text + `.\a\$"` }),
		rapid.SampledFrom([]string{`-`, `.\ b`, `\\`, `''`, `""`, `'$n \'`, `$'\t\x41\101\u00e9\q'`, `$(printf ' %s\n\n' "$s")`}),
	), 1, 3), func(parts []string) string { return strings.Join(parts, "") })
}

func TestWordsExpandAsInBash(t *testing.T) {
	run := realBash(t)
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
			return "show " + word().Draw(t, "word")
		}), 1, 20).Draw(t, "lines"), "\n")
		if got, want := followed(script), run(script); got != want {
			t.Fatalf("%s\ngives\n%sbut in Bash\n%s", script, got, want)
		}
	})
}

func TestScriptsExpandAsInBash(t *testing.T) {
	run := realBash(t)
	scripts := []string{
		`show a{b,c{d,e},}f {1..3}{x,"y z"} {08..11} {5..1..2} {c..a} {-1..1} {a} {a..} {,} ${e}{1,2}`,
		`show ~ ~/a "~" \~ a~ ~"x" ~nobody-at-all/x ~/{a,b}; x=~/a; show "$x" ${unset:-~/b}`,
		`IFS=,; show $csv x$csv"y" "$*" "${list[*]}"; IFS=', '; show $csv $s; IFS=; show $s $@ "$*"; unset IFS; show $s`,
		`old=$IFS; IFS=:; show $url; IFS=$old; show $s a${IFS}b`,
		`read -r a b <<< "$s c d "; show "$a" "$b"; IFS=, read -r a b c d <<< "$csv"; show "$a" "$b" "$c" "$d"`,
		`IFS=', ' read -ra all <<< "$csv"; show "${all[@]}"; IFS= read -r a <<< "$s"; show "$a"; IFS=: read -r a b <<< x:y:; show "$b"`,
		`x=a\ b\$c; y="$@"; z=${list[*]}; show "$x" "$y" "$z" ${new:=1} $new`,
		"show \"$(cat <<END\n\\$n $n \\\" \\\\ \\a '$e' ~ ${unset:-\"q\"}\nEND\n)\"",
		`show $((n++)) $((++n)) $((n-=2)) $((n<<=1)) $((m=n--)) $m $n; let n*=2 m++; ((n /= 3)); show $n $m`,
		`[[ $url =~ ^postgres.*\.gz$ ]] && show yes; [[ ab =~ a"." ]] || show no; [[ $url == *"$star" ]] || show no`,
		`case $url in *\.tar.*) show tar;; *) show other;; esac`,
		`show "$(printf '%s=%5s|%-3d|%03i|%x|%o|%c|%b|%%\n' a b 1 2 255 8 xyz 'a\tb' again b 0 0 0 0 c)" "$(printf 'plain\x21\n' unused)"`,
	}
	for _, parameter := range parameters {
		scripts[0] += "\nshow " + parameter + ` "` + parameter + `"`
	}
	for _, script := range scripts {
		got, want := strings.Split(followed(script), "\n"), strings.Split(run(script), "\n")
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				t.Errorf("%s\ngives, from line %d on, %q, but in Bash %q", script, i+1, got[min(i, len(got)):], want[min(i, len(want)):])
				break
			}
		}
	}
}

func TestWhatBashWouldRefuseIsAHole(t *testing.T) {
	for _, word := range []string{"$((1/0))", "${unset:?}", "${!unset}", "${list[-9]}", "$(printf %q a)", "$((" + strings.Repeat("1+", 40_000) + "1))"} {
		if got := followed("show a" + word); got != "<a"+bash.Hole+">\n" {
			t.Errorf("%.20s gives %q", word, got)
		}
	}
	if got := followed("show {1..999999999}"); !strings.HasPrefix(got, "<1><2>") || !strings.HasSuffix(got, "<"+bash.Hole+">\n") {
		t.Errorf("an endless sequence gives %.40q", got)
	}
}

func TestTheHomeOfANamedUser(t *testing.T) {
	if got := followed("show ~ann/a ~deploy"); got != "</home/ann/a></srv/deploy>\n" {
		t.Errorf("got %q", got)
	}
}
