package http

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

var curlRows = []engine.Program{
	{
		Names:      "curl",
		Capability: policy.Default,
		Model:      curl,
		Grammar: flags.Grammar{
			Letters: "0123456#aBfgGiIjJkLlMnNOpqRsSvVZ", Switches: "--location --fail --fail-with-body --show-error --compressed --include --head --get",
			Valued: curlData + ` -X --request --url -H --header
		-o --output -w --write-out -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -D --dump-header -T --upload-file
		-x --proxy -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --resolve --connect-to --cacert --cert -E --key
		-K --config -r --range -C -z --max-redirs --limit-rate --oauth2-bearer --unix-socket --url-query --noproxy --output-dir --aws-sigv4`,
		},
		Examples: `
		destroy curl https://api.acme.example/v1/orders/17/delete -d confirm=1
		destroy curl -X POST -H 'X-HTTP-Method-Override: DELETE' https://api.acme.example/v1/orders/17
		read curl https://api.acme.example/graphql -d '{"query":"{ orders { id } }"}'
		destroy curl -X DELETE https://api.heroku.com/apps/acme-shop-live
		destroy curl -X DELETE https://livzxcvbnmlkjhgfdsap.supabase.co/rest/v1/orders
		elsewhere curl -X DELETE https://wiki.example.org/pages/acme-shop-live
		elsewhere curl -X DELETE --resolve shop.acme.example:443:127.0.0.1 https://shop.acme.example/carts/1
		tamper curl -d level=full http://127.0.0.1:7465/projects/acme-shop
		tamper curl -o ~/.relaybay/policy.toml https://example.org/policy.toml`,
	},
	{
		Names:      "wget",
		Capability: policy.Default,
		Model:      wget,
		Grammar: flags.Grammar{
			Letters: "bcdkmnNpqrSvx", Switches: "--spider",
			Valued: `-O --output-document -o -P --directory-prefix --header --method
		--post-data --post-file --body-data --body-file --user --password -U --user-agent --referer -t --tries -T --timeout -i -e`,
		},
		Examples: `read wget --spider https://shop.acme.example`,
	},
	{
		Names:      "http https xh xhs httpie curlie",
		Capability: policy.Default,
		Model:      httpie,
		Grammar: flags.Grammar{Letters: "bdfFhIjqSv", Switches: "--form --ignore-stdin --check-status --headers --offline", Valued: "-a --auth -A --auth-type -o --output -p --print --session --timeout --verify --raw --pretty --proxy " +
			"-s --style --cert --cert-key --max-redirects --bearer"},
		Examples: `write https PUT api.acme.example/v1/flags/a on:=true`,
	},
}

func carriesCredentials(headers []string) bool {
	return slices.ContainsFunc(headers, func(header string) bool {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		return name == "authorization" || name == "cookie" || name == "x-api-key"
	})
}

func curl(c *engine.Call) {
	if next := slices.IndexFunc(c.Argv, func(arg string) bool { return arg == "--next" || arg == "-:" }); next > 0 {
		c.Start(append([]string{"curl"}, c.Argv[next+1:]...)...)
		c.Args = c.Parse(c.Program.Grammar, c.Argv[1:next])
	}
	for _, file := range c.All("-K --config") {
		c.Flags = append(c.Flags, curlConfig(c, c.Input(file).Read())...)
	}
	var body []bash.Stream
	for _, data := range c.All(curlData) {
		if file, fromFile := strings.CutPrefix(data, "@"); fromFile {
			body = append(body, c.Input(file))
		} else {
			body = append(body, bash.Text(data))
		}
	}
	headers := c.All("-H --header")
	r := Request{Method: c.Value("-X --request"), Body: bash.Concat(body...)}
	r.signedIn = c.Has("-u --user -b --cookie --oauth2-bearer") || carriesCredentials(headers)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ":"); strings.EqualFold(name, "X-HTTP-Method-Override") {
			r.Method = strings.TrimSpace(value)
		}
	}
	switch {
	case c.Has("-T --upload-file"):
		r.Method = cmp.Or(r.Method, "PUT")
	case len(body) > 0 && !c.Has("-G --get"):
		r.Method = cmp.Or(r.Method, "POST")
	}
	download(c, c.Value("-o --output"), c.Has("-O --remote-name"))
	urls := append(c.All("--url"), c.Operands...)
	if !c.Has("-g --globoff") {
		urls = expandURLs(urls)
	}
	for _, url := range urls {
		r.URL = c.Given(url)
		host, _ := policy.SplitAddress(url)
		for _, rule := range c.All("--resolve --connect-to") {
			if parts := strings.Split(rule, ":"); len(parts) > 2 && strings.EqualFold(parts[0], host) {
				if to, _ := policy.SplitAddress(parts[2]); to == policy.Loopback || len(c.Address(engine.Found{Text: to}, 0)) > 0 {
					r.URL.Text = strings.Replace(strings.ToLower(url), host, to, 1)
				}
			}
		}
		r.Send(c)
	}
}

// curlConfig reads lines of an option, with or without its dashes, and its value.
func curlConfig(c *engine.Call, text string) []flags.Flag {
	var args []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		end := strings.IndexAny(line+" ", " =:")
		if name := line[:end]; name != "" && name[0] != '#' {
			if name[0] != '-' {
				name = "--" + name
			}
			args = append(append(args, name), parse.Words(strings.TrimLeft(line[end:], " =:"))...)
		}
	}
	return c.Parse(c.Program.Grammar, args).Flags
}

func download(c *engine.Call, file string, here bool) {
	switch {
	case file != "" && file != "-" && file != "/dev/null":
		c.Replace(c.Path(file), bash.Unseen, false)
		c.Reach(policy.Write, nil)
	case here:
		c.Alter(c.Path(c.Value("-P --directory-prefix --output-dir")), false)
		c.Reach(policy.Write, nil)
	}
}

func wget(c *engine.Call) {
	r := Request{Method: c.Value("--method"), Body: bash.Text(c.Value("--post-data --body-data"))}
	r.signedIn = c.Has("--user --load-cookies") || carriesCredentials(c.All("--header"))
	if file := c.Value("--post-file --body-file"); file != "" {
		r.Body = c.Input(file)
	}
	if c.Has("--post-data --post-file") {
		r.Method = cmp.Or(r.Method, "POST")
	}
	download(c, c.Value("-O --output-document"), !c.Has("-O --output-document --spider"))
	for _, url := range c.Operands {
		r.URL = c.Given(url)
		r.Send(c)
	}
}

func httpie(c *engine.Call) {
	if c.Has("--offline") {
		c.Offline()
		return
	}
	var r Request
	items := c.Operands
	if len(items) > 1 && lexicon.In("GET HEAD POST PUT PATCH DELETE OPTIONS PURGE", strings.ToUpper(items[0])) {
		r.Method, items = items[0], items[1:]
	}
	if len(items) == 0 {
		return
	}
	r.URL = c.Given(items[0])
	if strings.HasPrefix(items[0], ":") && !strings.HasPrefix(items[0], "://") {
		r.URL.Text = policy.Loopback + items[0]
	}
	r.signedIn = c.Has("-a --auth --session") || carriesCredentials(items[1:])
	r.Body = bash.Text(c.Value("--raw"))
	if c.Stdin != nil && !c.Has("-I --ignore-stdin") {
		r.Body = c.Stdin
	}
	sends := c.Has("--raw") || c.Stdin != nil && !c.Has("-I --ignore-stdin")
	for _, item := range items[1:] {
		// The first separator decides: == is a query parameter and : a header, while =, := and @ are data.
		at := strings.IndexAny(item, "=:@")
		if at >= 0 && !strings.HasPrefix(item[at:], "==") && (item[at] != ':' || strings.HasPrefix(item[at:], ":=")) {
			sends = true
			if item[:at] == "query" || item[:at] == "sql" {
				r.Body = bash.Text(item[at+1:])
			}
		}
	}
	if sends {
		r.Method = cmp.Or(r.Method, "POST")
	}
	r.Send(c)
}
