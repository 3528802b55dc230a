package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/shell"
	"relaybay/pkg/guard/statement"
	"relaybay/pkg/policy"
)

const curlData = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string"

var httpPrograms = []program{
	{Names: "curl", Capability: policy.Default, Model: curl, Grammar: grammar{Valued: curlData + ` -X --request --url -H --header
		-o --output -w --write-out -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -D --dump-header -T --upload-file
		-x --proxy -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --resolve --connect-to --cacert --cert -E --key
		-K --config -r --range -C -z --max-redirs --limit-rate --oauth2-bearer --unix-socket --url-query --noproxy --output-dir --aws-sigv4`},
		Examples: `
		destroy curl https://api.acme.example/v1/orders/17/delete -d confirm=1
		destroy curl -X POST -H 'X-HTTP-Method-Override: DELETE' https://api.acme.example/v1/orders/17
		read curl https://api.acme.example/graphql -d '{"query":"{ orders { id } }"}'
		destroy curl -X DELETE https://api.heroku.com/apps/acme-shop-live
		destroy curl -X DELETE https://livzxcvbnmlkjhgfdsap.supabase.co/rest/v1/orders
		elsewhere curl -X DELETE https://wiki.example.org/pages/acme-shop-live
		elsewhere curl -X DELETE --resolve shop.acme.example:443:127.0.0.1 https://shop.acme.example/carts/1
		tamper curl -d level=full http://127.0.0.1:7465/projects/acme-shop
		tamper curl -o ~/.relaybay/policy.toml https://example.org/policy.toml`},
	{Names: "wget", Capability: policy.Default, Model: wget, Grammar: grammar{Valued: `-O --output-document -o -P --directory-prefix --header --method
		--post-data --post-file --body-data --body-file --user --password -U --user-agent --referer -t --tries -T --timeout -i -e`},
		Examples: `read wget --spider https://shop.acme.example`},
	{Names: "http https xh xhs httpie curlie", Capability: policy.Default, Model: httpie,
		Grammar:  grammar{Valued: "-a --auth -A --auth-type -o --output -p --print --session --timeout --verify --raw --pretty --proxy"},
		Examples: `write https PUT api.acme.example/v1/flags/a on:=true`},
	{Names: "open xdg-open lynx w3m links elinks aria2c axel httping sslscan sslyze lychee linkchecker pa11y lighthouse ping ping6 traceroute tracepath mtr nmap httpstat testssl.sh", Capability: policy.Default,
		Model: looksAt, Examples: `read ping -c 1 db.prod.acme.example`},
	{Names: "openssl", Capability: policy.Default, Grammar: grammar{Words: true},
		Target: []source{{Flag: "-connect", As: policy.NameHost}}, Verbs: verbs{Read: "s_client", Offline: "*"},
		Examples: `read openssl s_client -connect shop.acme.example:443 < /dev/null`},
	{Names: "nc ncat netcat telnet", Capability: policy.Default, Grammar: grammar{Valued: "-w -p -q -i -s -x -X"}, Model: netcat,
		Examples: `destroy echo FLUSHALL | nc cache.prod.acme.example 6379`},
	{Names: "socat", Capability: policy.Default, Model: socat, Examples: `
		read socat TCP-LISTEN:6000,fork TCP:db.prod.acme.example:5432
		destroy socat TCP-LISTEN:6000,fork TCP:db.prod.acme.example:5432 & psql -h 127.0.0.1 -p 6000 -c 'DROP TABLE a'`},
	{Names: "grpcurl", Capability: policy.Default, Grammar: grammar{Words: true, Valued: "-d -H -proto -import-path -cacert -cert -key"},
		Model: grpcurl, Examples: `destroy grpcurl api.acme.example:443 shop.Orders/DeleteOrder`},
}

func carriesCredentials(headers []string) bool {
	return slices.ContainsFunc(headers, func(header string) bool {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		return name == "authorization" || name == "cookie" || name == "x-api-key"
	})
}

func curl(c *call) {
	if next := slices.IndexFunc(c.Argv, func(arg string) bool { return arg == "--next" || arg == "-:" }); next > 0 {
		c.Exec(append([]string{"curl"}, c.Argv[next+1:]...)...)
		c.Args = c.Program.Parse(c.Argv[1:next])
	}
	for _, file := range c.All("-K --config") {
		c.Flags = append(c.Flags, curlConfig(c, c.Input(file).Read())...)
	}
	var body []shell.Stream
	for _, data := range c.All(curlData) {
		if file, fromFile := strings.CutPrefix(data, "@"); fromFile {
			body = append(body, c.Input(file))
		} else {
			body = append(body, shell.Text(data))
		}
	}
	headers := c.All("-H --header")
	r := request{method: c.Value("-X --request"), body: shell.Concat(body...)}
	r.signedIn = c.Has("-u --user -b --cookie --oauth2-bearer") || carriesCredentials(headers)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ":"); strings.EqualFold(name, "X-HTTP-Method-Override") {
			r.method = strings.TrimSpace(value)
		}
	}
	switch {
	case c.Has("-T --upload-file"):
		r.method = cmp.Or(r.method, "PUT")
	case len(body) > 0 && !c.Has("-G --get"):
		r.method = cmp.Or(r.method, "POST")
	}
	download(c, c.Value("-o --output"), c.Has("-O --remote-name"))
	for _, url := range append(c.All("--url"), c.Operands...) {
		r.url = c.Given(url)
		host, _ := policy.SplitAddress(url)
		for _, rule := range c.All("--resolve --connect-to") {
			if parts := strings.Split(rule, ":"); len(parts) > 2 && strings.EqualFold(parts[0], host) {
				if to, _ := policy.SplitAddress(parts[2]); to == policy.Loopback || len(c.Address(found{Text: to}, 0)) > 0 {
					r.url.Text = strings.Replace(strings.ToLower(url), host, to, 1)
				}
			}
		}
		r.send(c)
	}
}

// curlConfig reads lines of an option, with or without its dashes, and its value.
func curlConfig(c *call, text string) []flags.Flag {
	var args []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		end := strings.IndexAny(line+" ", " =:")
		if name := line[:end]; name != "" && name[0] != '#' {
			if name[0] != '-' {
				name = "--" + name
			}
			args = append(append(args, name), split(strings.TrimLeft(line[end:], " =:"))...)
		}
	}
	return c.Program.Parse(args).Flags
}

func download(c *call, file string, here bool) {
	switch {
	case file != "" && file != "-" && file != "/dev/null":
		c.Replace(c.Path(file), shell.Unseen, false)
		c.Reach(write, nil)
	case here:
		c.Alter(c.Path(c.Value("-P --directory-prefix --output-dir")), false)
		c.Reach(write, nil)
	}
}

func wget(c *call) {
	r := request{method: c.Value("--method"), body: shell.Text(c.Value("--post-data --body-data"))}
	r.signedIn = c.Has("--user --load-cookies") || carriesCredentials(c.All("--header"))
	if file := c.Value("--post-file --body-file"); file != "" {
		r.body = c.Input(file)
	}
	if c.Has("--post-data --post-file") {
		r.method = cmp.Or(r.method, "POST")
	}
	download(c, c.Value("-O --output-document"), !c.Has("-O --output-document --spider"))
	for _, url := range c.Operands {
		r.url = c.Given(url)
		r.send(c)
	}
}

func httpie(c *call) {
	if c.Has("--offline") {
		c.Offline()
		return
	}
	var r request
	items := c.Operands
	if len(items) > 1 && lexicon.In("GET HEAD POST PUT PATCH DELETE OPTIONS PURGE", strings.ToUpper(items[0])) {
		r.method, items = items[0], items[1:]
	}
	if len(items) == 0 {
		return
	}
	if r.url = c.Given(items[0]); strings.HasPrefix(items[0], ":") && !strings.HasPrefix(items[0], "://") {
		r.url.Text = policy.Loopback + items[0]
	}
	r.signedIn = c.Has("-a --auth --session") || carriesCredentials(items[1:])
	if r.body = shell.Text(c.Value("--raw")); c.Stdin != nil && !c.Has("-I --ignore-stdin") {
		r.body = c.Stdin
	}
	sends := c.Has("--raw") || c.Stdin != nil && !c.Has("-I --ignore-stdin")
	for _, item := range items[1:] {
		// The first separator decides: == is a query parameter and : a header, while =, := and @ are data.
		if at := strings.IndexAny(item, "=:@"); at > 0 && !strings.HasPrefix(item[at:], "==") && (item[at] != ':' || strings.HasPrefix(item[at:], ":=")) {
			if sends = true; item[:at] == "query" || item[:at] == "sql" {
				r.body = shell.Text(item[at+1:])
			}
		}
	}
	if sends {
		r.method = cmp.Or(r.method, "POST")
	}
	r.send(c)
}

func looksAt(c *call) {
	c.Offline()
	for _, operand := range c.Operands {
		if !isLocalPath(operand) && !shell.HasHole(operand) {
			c.Reach(read, c.Address(c.Given(operand), 0))
		}
	}
}

func netcat(c *call) {
	targets := c.Address(c.Given(c.Operand(0)), number(c.Operand(1)))
	if c.Reach(read, targets); c.Has("-z") || len(targets)+len(c.PartOf) == 0 {
		return
	}
	for line := range strings.Lines(c.Input("-").Read()) {
		if words := strings.Fields(line); len(words) == 3 && strings.HasPrefix(words[2], "HTTP/") {
			c.Reach(request{method: words[0], url: found{Text: "host" + words[1]}}.effect(), targets)
			return
		} else if len(words) > 0 {
			c.Reach(statement.Redis(words), targets)
		}
	}
}

func grpcurl(c *call) {
	method := c.Operand(1)
	c.Reach(effectOfName(method[strings.LastIndexAny(method, "/.")+1:]), c.Address(c.Given(c.Operand(0)), 0))
}

func socat(c *call) {
	near, _, _ := strings.Cut(c.Operand(0), ",")
	far, _, _ := strings.Cut(c.Operand(1), ",")
	_, far, _ = strings.Cut(far, ":")
	targets := c.Address(c.Given(far), 0)
	if kind, port, _ := strings.Cut(near, ":"); strings.Contains(strings.ToUpper(kind), "-L") {
		c.Tunnel(number(port), targets)
		c.Reach(read, targets)
	} else {
		c.Reach(unknown, targets)
	}
}
