package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/toolconfig"
)

// awsTextFlags take data or prose, in which an id is only text.
const awsTextFlags = "--value --message --message-body --subject --description --comment --secret-string"

// awsTarget takes the profile in force, the account that it signs in to, and any resource that is named.
func awsTarget(c *call) []target {
	endpoint := engine.First(c.Flag("--endpoint-url"), c.Variable("AWS_ENDPOINT_URL"))
	if endpoint.Text != "" && !strings.Contains(endpoint.Text, "amazonaws.com") {
		return append(c.Address(endpoint, 0), endpoint.Targets(c.Map().Cloud("cloudflare", c.Operand(2)))...)
	}
	profile := engine.First(c.Flag("--profile --aws-profile"), c.Variable("AWS_PROFILE AWS_DEFAULT_PROFILE"))
	if c.Env.Get("AWS_ACCESS_KEY_ID") == "" {
		profile = engine.First(profile, found{Text: "default", After: ", by its default profile"})
	}
	targets := c.Cloud("aws", profile)
	if len(targets) == 0 && profile.Text != "" {
		settings := toolconfig.AWSProfile(c, c.Env.Get, profile.Text)
		account := cmp.Or(settings["sso_account_id"], accountOfARN(settings["role_arn"]))
		targets = c.Cloud("aws", found{Text: account, After: ", the account of its profile"})
	}
	words := slices.Clone(c.Operands)
	for _, flag := range c.Flags {
		if flag.HasValue && !lexicon.In(awsTextFlags, flag.Name) {
			words = append(words, flag.Value)
		}
	}
	return append(targets, resources(c, "aws", words)...)
}

func aws(c *call) {
	effect := c.Verb()
	service, operation := c.Operand(0), c.Operand(1)
	if effect > read && service != "s3" && c.Action == c.Name+" "+service { // the service's name is no verb
		c.SetAction(service, operation)
		effect = c.UnlessDry(lexicon.GuessChange(operation))
	}
	profile := cmp.Or(c.Value("--profile"), c.Env.Get("AWS_PROFILE"))
	switch sql := c.Value("--sql --query-string --statement"); {
	case operation == "update-kubeconfig":
		useKubeContext(c, cmp.Or(c.Value("--alias"), "arn:aws:eks:"+c.Value("--name")+":"+profile))
	case operation == "export-credentials":
		prints(c, "export AWS_PROFILE="+profile+"\n")
	case effect == offline, c.Operand(2) == "help" && !c.Doubtful[2]:
		c.Offline()
	case service == "s3" && lexicon.In("cp sync", operation):
		transferBetween(c, effect, 2, awsTarget)
	case sql != "" && service != "logs":
		c.Reach(query.EffectOfSQL(sql), awsTarget(c))
	case operation == "start-session" && strings.Contains(c.Value("--parameters"), "localPortNumber"):
		_, port, _ := strings.Cut(c.Value("--parameters"), "localPortNumber")
		targets := append(awsTarget(c), engine.NamedIn(c, c.Flag("--parameters"))...)
		c.Tunnel(parse.Number(append(lexicon.Words(port), "")[0]), targets)
		c.Reach(read, targets)
	case operation == "batch-write-item" && strings.Contains(strings.Join(c.Words(), " "), "DeleteRequest"),
		operation == "change-resource-record-sets" && strings.Contains(c.Value("--change-batch"), "DELETE"):
		c.Reach(destroy, awsTarget(c))
	case operation == "execute-command":
		c.Remote(awsTarget(c)).Shell(c.Value("--command"))
	case operation == "send-command":
		_, script, _ := strings.Cut(c.Value("--parameters"), "commands")
		c.Remote(awsTarget(c)).Shell(cmp.Or(strings.ReplaceAll(strings.Trim(script, `=:[]{}" `), `","`, "\n"), bash.Hole))
	default:
		c.Reach(effect, awsTarget(c))
	}
}

// accountOfARN gives the account in arn:partition:service:region:account:resource.
func accountOfARN(arn string) string {
	if parts := strings.Split(arn, ":"); len(parts) > 4 {
		return parts[4]
	}
	return ""
}
