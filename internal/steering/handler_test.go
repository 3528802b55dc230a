package steering

import "testing"

// The example in GitHub's page "Validating webhook deliveries".
func TestTheSignatureOfGitHubsExample(t *testing.T) {
	const secret, header = "It's a Secret to Everybody", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
	if !signed(secret, []byte("Hello, World!"), header) {
		t.Error("the example is refused")
	}
	if signed(secret, []byte("Hello, World?"), header) || signed(secret, []byte("Hello, World!"), "") {
		t.Error("another body, or no signature, is accepted")
	}
}

func TestWhichDeliveriesSteer(t *testing.T) {
	const pull, user = `{"html_url":"https://github.com/acme/shop/pull/2"}`,
		`"user":{"id":7,"login":"ana"},"author_association":"MEMBER"`
	for _, c := range []struct{ event, body, want string }{
		{"issue_comment", `{"action":"created","issue":{"pull_request":` + pull + `},"comment":{"body":"rebase",` + user + `}}`, "rebase"},
		{"issue_comment", `{"action":"edited","issue":{"pull_request":` + pull + `},"comment":{"body":"rebase",` + user + `}}`, ""},
		{"issue_comment", `{"action":"created","issue":{"number":2},"comment":{"body":"on a plain issue",` + user + `}}`, ""},
		{"pull_request_review_comment", `{"action":"created","pull_request":` + pull + `,"comment":{"body":"why?","path":"a.go","line":3,` +
			user + `}}`, "On a.go:3: why?"},
		{"pull_request_review", `{"action":"submitted","pull_request":` + pull + `,"review":{"body":"no","state":"changes_requested",` +
			user + `}}`, "Review (changes requested): no"},
		{"pull_request_review", `{"action":"submitted","pull_request":` + pull + `,"review":{"body":null,"state":"commented",` + user + `}}`, ""},
		{"ping", `{"zen":"Keep it logically awesome."}`, ""},
	} {
		got, err := read(c.event, []byte(c.body))
		if err != nil || (got == nil) != (c.want == "") || got != nil && (got.Text != c.want || got.Author.ID != 7) {
			t.Errorf("%s %s: got %+v, %v; want %q", c.event, c.body, got, err, c.want)
		}
	}
}
