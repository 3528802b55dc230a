package powershell

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/shellword"
)

// networkCmdlet follows the cmdlets that reach another machine.
func (r *runner) networkCmdlet(name string, c call) bool {
	switch name {
	case "curl", "wget": // in Windows PowerShell they stand for Invoke-WebRequest, whose parameters no program has
		if !slices.ContainsFunc(c.arguments, func(a argument) bool { return lexicon.In("uri method body", strings.ToLower(a.name)) }) {
			return false
		}
		r.request(c)
	case "invoke-webrequest", "invoke-restmethod":
		r.request(c)
	case "invoke-sqlcmd":
		r.sqlcmd(c)
	case "invoke-command", "enter-pssession", "new-pssession":
		r.remote(name, c)
	default:
		return r.cloudCmdlet(c)
	}
	return true
}

func (r *runner) request(c call) {
	p := signature{
		positional: "uri|url",
		valued: `method|custommethod body headers contenttype infile outfile form token authentication useragent proxy websession
			sessionvariable timeoutsec connectiontimeoutseconds operationtimeoutseconds maximumredirection maximumretrycount
			retryintervalsec certificate certificatethumbprint statuscodevariable responseheadersvariable httpversion sslprotocol`,
	}.bind(c)
	body := listOf(slices.Concat(p.named["body"].list(), p.named["form"].list(), c.input))
	method := strings.ToUpper(cmp.Or(p.text("method"), "GET"))
	args := []string{"curl", "-X", method}
	switch {
	case p.has("infile"):
		args = append(args, "--data-binary", "@"+slashed(p.text("infile")))
	case body.kind == isTable && method != "GET":
		args = append(args, "--data-raw", body.json())
	case body.kind != isNull && body.kind != isTable: // a table that goes with a GET is the query
		args = append(args, "--data-raw", body.String())
	}
	for i, header := range p.named["headers"].keys {
		args = append(args, "-H", header+": "+p.named["headers"].items[i].String())
	}
	if p.has("outfile") {
		args = append(args, "-o", slashed(p.text("outfile")))
	}
	r.exec(call{}, append(args, p.text("uri"))...)
}

func (r *runner) sqlcmd(c call) {
	p := signature{
		positional: "query",
		valued: `serverinstance database inputfile connectionstring username password accesstoken querytimeout connectiontimeout
			variable encrypt`,
	}.bind(c)
	server, database := p.text("serverinstance"), p.text("database")
	for setting := range strings.SplitSeq(p.text("connectionstring"), ";") {
		switch key, text, _ := strings.Cut(setting, "="); strings.ToLower(strings.TrimSpace(key)) {
		case "server", "data source", "address":
			server = text
		case "database", "initial catalog":
			database = text
		}
	}
	args := []string{"sqlcmd", "-S", cmp.Or(server, p.text("connectionstring"), "localhost"), "-d", database}
	if p.has("inputfile") {
		r.exec(call{}, append(args, "-i", slashed(p.text("inputfile")))...)
	} else {
		r.exec(call{}, append(args, "-Q", p.text("query"))...)
	}
}

// remote follows PowerShell's remoting as ssh. A session is kept as the name of its machine.
func (r *runner) remote(name string, c call) {
	const machine = "computername|hostname|session|cn|connectionuri"
	p := signature{
		positional: machine + " scriptblock|command", valued: "filepath argumentlist|args username keyfilepath port configurationname",
	}.bind(c)
	machines, block := p.named["computername"], p.named["scriptblock"]
	if machines.kind == isBlock {
		machines, block = block, machines
	}
	script := block.String()
	if p.has("filepath") {
		script = r.process.Machine.Open(r.here().Path(slashed(p.text("filepath")))).Read()
	}
	if machines.kind == isNull {
		r.standsFor = ""
		r.invokeWith(block, p.named["argumentlist"])
	}
	for _, machine := range machines.texts() {
		switch name {
		case "new-pssession":
			r.emit(textOf(machine))
		case "enter-pssession":
			r.exec(call{}, "ssh", machine)
		default:
			r.exec(call{}, "ssh", machine, shellword.Quote("pwsh", "-Command", script))
		}
	}
}

// awsServices gives, for the prefix of a noun in the AWS Tools for PowerShell, the service of the aws command.
const awsServices = `S3=s3api EC2=ec2 RDS=rds DDB=dynamodb LM=lambda ECS=ecs ECR=ecr EKS=eks CFN=cloudformation IAM=iam SQS=sqs SNS=sns
	SSM=ssm SEC=secretsmanager R53=route53 KMS=kms CWL=logs CF=cloudfront EB=elasticbeanstalk ELB2=elbv2 AS=autoscaling EC=elasticache`

// cloudCmdlet hands over a cmdlet of AWS or Azure as the command of aws or az with the same words:
// Remove-RDSDBInstance as `aws rds delete-dbinstance`.
func (r *runner) cloudCmdlet(c call) bool {
	verb, noun, _ := strings.Cut(c.name, "-")
	verb = strings.NewReplacer("remove", "delete", "new", "create", "get", "describe").Replace(strings.ToLower(verb))
	p := signature{valued: "profilename subscription|subscriptionid|subscriptionname resourcegroupname name"}.bind(c)
	rest := slices.DeleteFunc(append(call{arguments: p.rest}.words(), p.text("name")), func(word string) bool { return word == "" || word[0] == '-' })
	option := func(flag, parameter string) []string {
		if !p.has(parameter) {
			return nil
		}
		return []string{flag, p.text(parameter)}
	}
	if strings.EqualFold(c.name, "Set-AWSCredential") {
		r.setEnvironment("AWS_PROFILE", p.text("profilename"))
		return true
	}
	if lexicon.In("set-azcontext select-azsubscription", strings.ToLower(c.name)) {
		r.exec(call{}, "az", "account", "set", "--subscription", cmp.Or(p.text("subscription"), strings.Join(rest, "")))
		return true
	}
	if resource, isAzure := cutNoun(noun, "Az"); isAzure {
		resource = strings.Replace(resource, "resourcegroup", "group", 1)
		r.exec(call{}, slices.Concat([]string{"az", resource, strings.Replace(verb, "describe", "show", 1)},
			option("--subscription", "subscription"), option("--resource-group", "resourcegroupname"), option("--name", "name"), rest)...)
		return true
	}
	for pair := range strings.FieldsSeq(awsServices) {
		prefix, service, _ := strings.Cut(pair, "=")
		if resource, isAWS := cutNoun(noun, prefix); isAWS {
			r.exec(call{}, slices.Concat([]string{"aws", service, verb + "-" + resource}, option("--profile", "profilename"), rest)...)
			return true
		}
	}
	return false
}

// cutNoun gives in lower case what follows a module's prefix, if a capital does.
func cutNoun(noun, prefix string) (string, bool) {
	rest, found := strings.CutPrefix(noun, prefix)
	return strings.ToLower(rest), found && rest != "" && unicode.IsUpper(rune(rest[0]))
}
