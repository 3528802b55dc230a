package code

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/shellword"
)

// call is a call with its evaluated arguments. For a method, callee is a member of receiver.
type call struct {
	callee, receiver, arguments value
	// open is the index of the token that opens the arguments.
	open int
	// bare says that it has neither parentheses nor arguments, and so may be an attribute.
	bare bool
}

// printers only show their arguments.
const printers lexicon.Set = `print pprint puts p pp ap echo printf print_r var_dump dump dd warn abort exit die sys.exit
	console logging logger log sys.stdout sys.stderr process.stdout process.stderr pprint.pprint Rails.logger
	self.stdout self.stderr self.style parser.add_argument`

// artisanPrinters are the methods by which a command of Laravel's prints.
const artisanPrinters lexicon.Set = "self.info self.line self.warn self.error self.comment self.table self.newLine"

// passThrough give back their first argument, as far as an address or statement goes.
const passThrough lexicon.Set = "str String text SQL URI dedent Path resolve expanduser array list promisify trim encodeURI quote"

func (r *reader) call(c call) value {
	path, name := c.callee.path, c.callee.name()
	if f := cmp.Or(r.functions[path], r.functions[strings.TrimPrefix(path, "self.")]); f != nil {
		return r.invoke(f, c.arguments)
	}
	if result, isFollowed := r.importedCall(c); isFollowed {
		return result
	}
	if printers.Has(path) || printers.Has(strings.TrimSuffix(path, "."+name)) || r.language == PHP && artisanPrinters.Has(path) {
		return value{}
	}
	for _, model := range [...]func(call) (value, bool){
		r.decoratorCall, r.settingCall, r.languageCall, r.optionCall, r.givenCall, r.listCall, r.rakeCall,
		r.pathCall, r.textCall, r.commandCall, r.requestCall,
	} {
		if v, known := model(c); known {
			return v
		}
	}
	for _, argument := range c.arguments.items {
		if f := r.functions[argument.path]; f != nil {
			f.isHandedOn = true
		}
	}
	if c.callee.family != offline {
		r.noteArguments(c)
	}
	return r.dataCall(c)
}

// languageCall knows how a program imports, evaluates and reads its environment.
func (r *reader) languageCall(c call) (value, bool) {
	path, first := c.callee.path, c.arguments.at(0)
	switch {
	case path == "require" && r.language == Ruby && strings.HasPrefix(first.text, "/"):
		return r.load(first.text, true), true
	case lexicon.Set("require require_once require_relative include include_once import __import__ importlib.import_module").Has(path):
		if path == "include" && r.language == Ruby {
			return value{}, true
		}
		if module := strings.TrimPrefix(first.String(), hole+"/"); strings.HasSuffix(module, "autoload.php") {
			return value{}, true
		} else if path == "require_relative" || r.language == PHP {
			return r.load("./"+strings.TrimPrefix(module, "./"), true), true
		}
		r.Evaluates = r.Evaluates || strings.Contains(first.String(), hole) && r.knowsArgs && !strings.HasSuffix(first.text, ".json")
		return r.load(first.String(), false), true
	case lexicon.Set("eval Function instance_eval").Has(path) || path == "exec" && r.language == Python ||
		path == "load" && r.language == Ruby:
		r.opaque()
	case lexicon.Set("os.getenv getenv env decouple.config").Has(path),
		isEnvironment(c.receiver.path) && lexicon.Set("get fetch").Has(c.callee.name()):
		if len(c.arguments.items) == 1 {
			return r.variable(first.String()), true
		}
		return either(r.variable(first.String()), r.note(firstOf(c.arguments.at(1), c.arguments.field("default")))), true
	case strings.Contains(strings.ToLower(path), "dotenv") && c.callee.family == offline ||
		lexicon.Set("loadEnvFile read_env loadEnvConfig").Has(c.callee.name()):
		r.LoadsDotenv = true
		if c.callee.name() == "dotenv_values" {
			return value{path: "os.environ"}, true
		}
	default:
		return value{}, false
	}
	return value{}, true
}

// pathCall follows the functions that build paths.
func (r *reader) pathCall(c call) (value, bool) {
	switch path, first := c.callee.path, c.arguments.at(0); {
	case lexicon.Set("os.path.join path.join path.resolve File.join").Has(path):
		return r.join(c.arguments.items, "/"), true
	case path == "File.expand_path" && c.arguments.at(1).isText:
		return r.join([]item{{value: c.arguments.at(1)}, {value: first}}, "/"), true
	case first.isText && lexicon.Set("os.path.dirname path.dirname File.dirname").Has(path):
		return textOf(r.charged(first.text + "/..")), true
	case lexicon.Set("os.path.abspath os.path.realpath").Has(path):
		return first, true
	case c.receiver.isText && lexicon.Set("resolve absolute").Has(c.callee.name()):
		return c.receiver, true
	case c.callee.name() == "fileURLToPath" && first.path == "import.meta.url":
		return r.ownSetting("__filename")
	}
	return value{}, false
}

// textCall follows the functions that build strings and lists.
func (r *reader) textCall(c call) (value, bool) {
	path, name, first := c.callee.path, c.callee.name(), c.arguments.at(0)
	switch {
	case c.receiver.isText && name == "format":
		return r.fill(c.receiver.text, c.arguments), true
	case path == "sprintf" || path == "format":
		return r.fill(first.String(), value{items: c.arguments.items[min(len(c.arguments.items), 1):]}), true
	case c.receiver.isText && lexicon.Set("strip rstrip lstrip trim encode toString to_s squish freeze chomp request_uri").Has(name):
		return c.receiver, true
	case c.receiver.isText && name == "split" && !first.exists() || path == "shlex.split":
		// The words are only ever joined again to make a command.
		return firstOf(first, c.receiver), true
	case name == "filter" && first.path == "Boolean" && c.receiver.items != nil:
		return c.receiver, true
	case name == "join" && c.receiver.isText:
		return r.join(first.items, c.receiver.text), true
	case name == "join" && c.receiver.items != nil:
		return r.join(c.receiver.items, first.String()), true
	case name == "urljoin" || path == "URI.join":
		return textOf(r.charged(resolveURL(first.String(), c.arguments.at(1).String()))), true
	case name == "URL" && c.callee.family == offline:
		return textOf(r.charged(resolveURL(c.arguments.at(1).text, first.String()))), true
	case lexicon.Set("json.dumps JSON.stringify JSON.generate JSON.dump json_encode").Has(path):
		return textOf(r.encode(first)), true
	case name == "to_json" && c.receiver.items != nil:
		return textOf(r.encode(c.receiver)), true
	case lexicon.In("shlex.quote pipes.quote escapeshellarg Shellwords.escape", path):
		return textOf(quote(r.charged(first.String()))), true
	case path == "dict" || path == "array":
		return c.arguments, true
	case passThrough.Has(name) && c.callee.family != foreign && !c.bare || path == "URI.parse":
		return first, true
	}
	return value{}, false
}

func (r *reader) join(items []item, separator string) value {
	if items == nil {
		return value{}
	}
	parts := make([]string, 0, len(items))
	for _, one := range items {
		if r.spend(1 + len(separator)) {
			parts = append(parts, r.charged(one.String()))
		}
	}
	return textOf(strings.Join(parts, separator))
}

// commandCall knows the ways to start a program, here or over SSH.
func (r *reader) commandCall(c call) (value, bool) {
	const starters lexicon.Set = `run call check_call check_output Popen getoutput getstatusoutput exec execSync execFile
		execFileSync spawn spawnSync execa execaSync execaCommand execaCommandSync $ Command system popen popen2 popen3 capture2 capture2e
		capture3`
	path, name := c.callee.path, c.callee.name()
	switch {
	case c.callee.family == sshClient:
		return r.sshCall(c), true
	case c.callee.family == process && starters.Has(name), path == "$" && r.language == JavaScript,
		lexicon.Set("os.system os.popen asyncio.create_subprocess_shell asyncio.create_subprocess_exec").Has(path),
		(r.language == Ruby || r.language == PHP) && lexicon.Set("system exec spawn sh shell_exec passthru popen proc_open").Has(path):
	default:
		return value{}, false
	}
	command := r.commandLine(c)
	if input := c.arguments.option("input stdin_data"); input.exists() {
		command = "{ " + command + "\n} <<< " + quote(input.String())
	}
	if dir := c.arguments.option("cwd chdir"); dir.isText && !strings.Contains(dir.text, hole) {
		command = "cd " + quote(dir.text) + " && " + command
	}
	for _, variable := range c.arguments.option("env").items {
		if variable.key != "" && variable.isText {
			command = r.charged("export " + variable.key + "=" + quote(variable.text) + "; " + command)
		}
	}
	r.addCommand(command)
	return value{family: offline}, true
}

func (r *reader) addCommand(command string) {
	r.Connects = true
	if !r.hasAborted && r.once("command", r.charged(command)) {
		r.Commands, r.commands = append(r.Commands, command), append(r.commands, command)
	}
}

// commandLine gives a lone string as it is, and a program with arguments as quoted words.
func (r *reader) commandLine(c call) string {
	first := firstOf(c.arguments.at(0), c.arguments.field("args"))
	words := slices.Clone(first.items)
	if words == nil {
		words = []item{{value: first}}
		if rest := firstOf(c.arguments.option("args"), c.arguments.at(1)); r.language == JavaScript && rest.at(0).exists() {
			words = append(words, rest.items...)
		} else if r.language == Ruby || c.callee.name() == "create_subprocess_exec" {
			words = slices.Clone(c.arguments.items)
		}
	}
	words = slices.DeleteFunc(words, func(word item) bool { return word.key != "" || word.items != nil })
	if len(words) == 1 {
		return words[0].String()
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(r.charged(word.String()))
	}
	return strings.Join(quoted, " ")
}

// quote quotes a word for the shell, and leaves the environment variables in it to be expanded.
func quote(word string) string {
	if !strings.Contains(word, "${") {
		return shellword.Quote(word)
	}
	return `"` + strings.ReplaceAll(shellword.InDoubleQuotes(word), `\${`, "${") + `"`
}
