package code

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

const (
	httpMethods lexicon.Set = "GET HEAD OPTIONS POST PUT PATCH DELETE"
	bodyKeys    lexicon.Set = "json data body content form form_params"
)

// requestCall knows the HTTP clients.
func (r *reader) requestCall(c call) (value, bool) {
	path, first := c.callee.path, c.arguments.at(0)
	switch {
	case r.language == PHP && strings.HasPrefix(path, "curl_"):
		r.curlCall(c)
	case lexicon.Set("file_get_contents fopen readfile URI.open pandas.read_csv pandas.read_json").Has(path) && isURL(first.text):
		method := "GET"
		if c.arguments.at(2).exists() && r.language == PHP {
			method = cmp.Or(r.curl.Method, method)
		}
		r.addRequest(method, first.text, value{})
	case path == "stream_context_create":
		r.curl.Method = strings.ToUpper(first.field("http").field("method").text)
		return value{family: offline}, true
	case c.callee.family == httpClient, c.callee.family == unresolved && c.callee.name() == "goto" && c.receiver.exists():
		return r.clientCall(c), true
	case c.callee.family == unresolved && httpMethods.Has(strings.ToUpper(c.callee.name())) && strings.HasPrefix(first.text, "http"):
		return r.clientCall(c), true
	default:
		return value{}, false
	}
	return value{}, true
}

func (r *reader) clientCall(c call) value {
	arguments, name := c.arguments, c.callee.name()
	if name == "new" || name == "default" {
		name = value{path: strings.TrimSuffix(c.callee.path, "."+name)}.name()
	}
	method := strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(name, "_form"), "_response"))
	url, body := arguments.at(0), arguments.option(bodyKeys)
	switch {
	case httpMethods.Has(method) && (url.exists() || arguments.field("url").exists()):
		if r.language == JavaScript && strings.HasPrefix(c.callee.path, "axios") {
			body = arguments.at(1)
		} else if method != "GET" {
			body = firstOf(body, arguments.at(1))
		}
	case lexicon.Set("request stream open").Has(name) && (httpMethods.Has(strings.ToUpper(url.text)) || arguments.at(1).isText):
		method, url, body = url.String(), arguments.at(1), firstOf(body, arguments.at(2))
	case name == "goto":
		method = r.browserMethod()
	case url.family == httpClient && url.text == "":
		// The request was noted when it was built.
		if data := firstOf(body, arguments.at(1)); name == "urlopen" && data.exists() && len(r.Requests) > 0 {
			r.addRequest("POST", r.Requests[len(r.Requests)-1].URL, data)
		}
		return value{family: offline}
	case lexicon.Set("request Request urlopen urlretrieve").Has(name) || r.language == JavaScript && sendsItself(c.callee.path):
		method, body = impliedMethod(c, body)
	default:
		return r.newClient(c, name)
	}
	target := firstOf(arguments.option("url uri"), url).String()
	if host := url.field("hostname host"); host.exists() {
		target = hostURL(host, url.field("port")) + url.field("path").text
	}
	r.addRequest(method, resolveURL(cmp.Or(arguments.option("baseurl").text, c.callee.text, r.httpBase), target), body)
	if name == "Request" || c.callee.name() == "new" {
		return value{path: "request", family: httpClient}
	}
	return value{family: offline}
}

// browserMethod gives the request that a visit to a page amounts to: a change, if the file also works the page or runs code in it.
func (r *reader) browserMethod() string {
	const actions = "click dblclick tap fill type press check selectOption select_option setInputFiles set_input_files dispatchEvent submit fetch post"
	if len(r.modules) > 0 || slices.ContainsFunc(strings.Fields(actions), func(action string) bool { return r.timesNamed(action) > 0 }) {
		return "POST"
	}
	return "GET"
}

// sendsItself reports whether a client is also a function that sends, as fetch and axios are.
func sendsItself(path string) bool {
	return lexicon.Set("fetch @web-std.fetch isomorphic-fetch isomorphic-unfetch axios got ky node-fetch cross-fetch undici.fetch ofetch.ofetch").Has(strings.TrimSuffix(path,
		".default"))
}

// impliedMethod gives the method of a call that takes it as an option.
func impliedMethod(c call, body value) (string, value) {
	second := c.arguments.at(1)
	if c.callee.name() == "Request" || c.callee.name() == "urlopen" {
		body = firstOf(body, second)
	}
	switch method := c.arguments.option("method"); {
	case method.exists():
		return method.String(), body
	case body.exists() && body.path != "None":
		return "POST", body
	case second.path != "" && second.items == nil && sendsItself(c.callee.path):
		return hole, body
	}
	return "GET", body
}

// newClient follows a call that makes or configures a client, and keeps its base address.
func (r *reader) newClient(c call, name string) value {
	client, first := value{path: c.callee.path, family: httpClient, text: c.callee.text}, c.arguments.at(0)
	if name == "create" || name == "extend" {
		client.path = c.receiver.path
	}
	switch base := c.arguments.option("base_url baseurl base_uri prefixurl url"); {
	case base.exists():
		client.text = base.String()
	case isURL(first.text):
		client.text = first.text
	case lexicon.Set("HTTPSConnection HTTPConnection HTTP start").Has(name) && first.exists():
		client.text = hostURL(first, c.arguments.at(1))
		r.httpBase = client.text
	}
	return client
}

func hostURL(host, port value) string {
	if isURL(host.text) {
		return host.text
	}
	if port.isText {
		return "https://" + host.String() + ":" + port.text
	}
	return "https://" + host.String()
}

func (r *reader) curlCall(c call) {
	set := func(option string, v value) {
		switch option {
		case "CURLOPT_URL":
			r.curl.URL = v.String()
		case "CURLOPT_CUSTOMREQUEST":
			r.curl.Method = v.String()
		case "CURLOPT_POST", "CURLOPT_POSTFIELDS":
			r.curl.Method, r.curl.Body = cmp.Or(r.curl.Method, "POST"), cmp.Or(v.text, r.curl.Body)
		}
	}
	switch c.callee.path {
	case "curl_init":
		r.curl = Request{URL: c.arguments.at(0).String()}
	case "curl_setopt":
		set(c.arguments.at(1).path, c.arguments.at(2))
	case "curl_setopt_array":
		for _, option := range c.arguments.at(1).items {
			set(option.key, option.value)
		}
	case "curl_exec":
		r.addRequest(cmp.Or(r.curl.Method, "GET"), r.curl.URL, textOf(r.curl.Body))
	}
}

func (r *reader) addRequest(method, url string, body value) {
	request := Request{Method: strings.ToUpper(method), URL: url, Body: body.text}
	if !body.isText && body.exists() {
		request.Body = hole
		if body.items != nil {
			request.Body = r.encode(body)
		}
	}
	r.noteAddress(url)
	r.Connects = true
	if r.once("request", r.charged(request.Method+" "+request.URL+" "+request.Body)) {
		r.Requests = append(r.Requests, request)
	}
}

// resolveURL puts base before an address that is not whole by itself.
func resolveURL(base, address string) string {
	if base == "" || isURL(address) || strings.HasPrefix(address, "${") {
		return address
	}
	return strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(address, "/")
}
