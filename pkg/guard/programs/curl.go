package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

func carriesCredentials(headers []string) bool {
	return slices.ContainsFunc(headers, func(header string) bool {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		return name == "authorization" || name == "cookie" || name == "x-api-key"
	})
}

func curl(c *call) {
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
	r := request{method: c.Value("-X --request"), body: bash.Concat(body...)}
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
	urls := append(c.All("--url"), c.Operands...)
	if !c.Has("-g --globoff") {
		urls = expandURLs(urls)
	}
	for _, url := range urls {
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
			args = append(append(args, name), parse.Words(strings.TrimLeft(line[end:], " =:"))...)
		}
	}
	return c.Parse(c.Program.Grammar, args).Flags
}

func download(c *call, file string, here bool) {
	switch {
	case file != "" && file != "-" && file != "/dev/null":
		c.Replace(c.Path(file), bash.Unseen, false)
		c.Reach(write, nil)
	case here:
		c.Alter(c.Path(c.Value("-P --directory-prefix --output-dir")), false)
		c.Reach(write, nil)
	}
}

func wget(c *call) {
	r := request{method: c.Value("--method"), body: bash.Text(c.Value("--post-data --body-data"))}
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
	r.url = c.Given(items[0])
	if strings.HasPrefix(items[0], ":") && !strings.HasPrefix(items[0], "://") {
		r.url.Text = policy.Loopback + items[0]
	}
	r.signedIn = c.Has("-a --auth --session") || carriesCredentials(items[1:])
	r.body = bash.Text(c.Value("--raw"))
	if c.Stdin != nil && !c.Has("-I --ignore-stdin") {
		r.body = c.Stdin
	}
	sends := c.Has("--raw") || c.Stdin != nil && !c.Has("-I --ignore-stdin")
	for _, item := range items[1:] {
		// The first separator decides: == is a query parameter and : a header, while =, := and @ are data.
		at := strings.IndexAny(item, "=:@")
		if at >= 0 && !strings.HasPrefix(item[at:], "==") && (item[at] != ':' || strings.HasPrefix(item[at:], ":=")) {
			sends = true
			if item[:at] == "query" || item[:at] == "sql" {
				r.body = bash.Text(item[at+1:])
			}
		}
	}
	if sends {
		r.method = cmp.Or(r.method, "POST")
	}
	r.send(c)
}
