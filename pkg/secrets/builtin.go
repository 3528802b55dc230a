package secrets

// Pieces of patterns.
const (
	// quoted captures what is between quotes, which may be escaped for an outer string or never closed.
	quoted = `\\"([^"\n]*?)\\"|"((?:[^"\\]|\\.)*)"?|'((?:[^']|'')*)'?`
	// word captures one shell word.
	word = `(?:` + quoted + `|(\$\{[^}\n]*\}|(?:[^\s"'\\;&|]|\\.)(?:[^\s;|\\"']|\\[^"]|["'][^\s"';|&)]+["']?)*))`
	// gap is the space between two words of a command.
	gap = `(?:[ \t]|\\\n)+`
	// sameCommand skips to a later word of the same command.
	sameCommand = `(?:[^\n;|&'"]|\\\n|'[^']*'|"[^"]*")*?[ \t]`
	// passwordName and keyName are how the names of variables, fields and flags that hold a secret end.
	passwordName = `(?:pass(?:word|wd|phrase)|[_.-]pass|[_.-]pwd?|dbpass|rediscli_auth|sshpass)`
	keyName      = `(?:secret|token|(?:api|access|secret|private|auth|signing|encryption|master|license|account|role|app)[_-]?key|` +
		`key_base|credentials?|_auth|_pat|_salt)`
	nameKeywords = "pass|pw|secret|token|key|credential|_auth|_pat|_salt"
)

// builtIn holds the built-in detectors. Their samples are in the tests, built at run time.
var builtIn = []*detector{
	{id: "private-key", finds: "PEM, OpenSSH, PGP, PuTTY and age private keys",
		keywords: "PRIVATE KEY|AGE-SECRET|PuTTY-User|LS0tLS1CRUdJT",
		pattern: `(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]*-----|\z)|AGE-SECRET-KEY-1[0-9A-Z]{50,}|` +
			`PuTTY-User-Key-File-\d.*?(?:Private-MAC: \w+|\z)|LS0tLS1CRUdJT[A-Za-z0-9+/]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRFI)[\w+/=]+`},
	{id: "relaybay-token", finds: "relaybay's own tokens", keywords: "rbt_", pattern: `rbt_[\w-]{16,}`},
	{id: "aws-key", finds: "AWS access key ids", keywords: "AKIA|ASIA|ABIA|ACCA", pattern: `\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b`},
	{id: "github-token", finds: "GitHub tokens", keywords: "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_",
		pattern: `gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}`},
	{id: "gitlab-token", finds: "GitLab tokens", keywords: "glpat-|gldt-|glrt-|glptt-|glcbt-",
		pattern: `gl(?:pat|dt|rt|ptt|cbt)-[\w.-]{20,}`},
	{id: "slack-token", finds: "Slack tokens", keywords: "xox|xapp-", pattern: `\b(?:xox[abeoprs]|xapp)-\d[\w-]{10,}`},
	{id: "webhook-url", finds: "Slack and Discord webhook addresses", keywords: "hooks.slack.com|/api/webhooks/",
		pattern: `hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})|discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})`},
	{id: "stripe-key", finds: "Stripe secret keys", keywords: "k_live_|k_test_|whsec_",
		pattern: `\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}`},
	{id: "model-key", finds: "Anthropic, OpenAI and OpenRouter keys", keywords: "sk-",
		pattern: `\bsk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{32,})`},
	{id: "google-key", finds: "Google API keys and OAuth secrets", keywords: "AIza|ya29.|GOCSPX-",
		pattern: `AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}`},
	{id: "registry-token", finds: "npm, PyPI, RubyGems, Docker Hub and Hugging Face tokens",
		keywords: "npm_|pypi-|rubygems_|dckr_|hf_",
		pattern:  `\b(?:npm_[A-Za-z0-9]{36,}|pypi-Ag[\w-]{30,}|rubygems_[a-f0-9]{48}|dckr_[po]at_[\w-]{20,}|hf_[A-Za-z0-9]{30,})`},
	{id: "vault-token", finds: "Vault, Doppler and 1Password tokens", keywords: "hvs.|hvb.|dp.st.|dp.pt.|dp.ct.|dp.sa.|ops_ey",
		pattern: `\b(?:hv[sb]\.[\w-]{24,}|dp\.(?:st|pt|ct|sa)\.[\w.-]{30,}|ops_ey[\w+/=-]{40,})`},
	{id: "platform-token", finds: "tokens of hosting and database providers",
		keywords: "_v1_|sbp_|sb_secret_|pscale_|nfp_|fm2_|fo1_|pul-|atlasv1.|HRKU-|tskey-|rnd_|napi_|AVNS_|dapi",
		pattern: `\b(?:(?:do[por]_v1|sbp|nfp|rnd|napi)_[A-Za-z0-9]{28,}|(?:sb_secret|pscale_(?:tkn|pw|oauth)|fo1)_[\w.-]{24,}|` +
			`fm2_[\w+/=]{40,}|pul-[a-f0-9]{40}|\w{14}\.atlasv1\.[\w-]{40,}|HRKU-[\w-]{30,}|tskey-[a-z]+-[\w-]{20,}|AVNS_[\w-]{14,}|dapi[a-f0-9]{32})`},
	{id: "service-token", finds: "tokens of mail, monitoring, tracker and shop services",
		keywords: "SG.|shpat_|shpss_|shpca_|sntry|glsa_|glc_|lin_api_|ATATT|NRAK-|PMAK-|xkeysib-|sq0|ntn_|gsk_",
		pattern: `\b(?:SG\.[\w-]{16,}\.[\w-]{16,}|(?:shp(?:at|ss|ca)|sntry[su]|glsa|glc|lin_api|ntn|gsk)_[\w+/=]{32,}|` +
			`(?:ATATT|NRAK-|PMAK-|xkeysib-|sq0(?:atp|csp)-)[\w=-]{22,})`},
	{id: "jwt", finds: "JSON web tokens", keywords: "eyj", pattern: `\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`},

	{id: "url-password", finds: "a password in a URL", keywords: "://", with: "@", evidence: byPlace,
		// The second form is a password with an unescaped slash; a port followed by a path is not one.
		pattern: `://[^\s:/?#"']*:(?:([^\s/"']+)|(\d*[^\s\d/"'@$][^\s/"'@]*/[^\s"'@]*))@`},
	{id: "url-token", finds: "a token in place of a URL's user", keywords: "http", with: "@", evidence: byHint,
		pattern: `https?://([\w-]{20,}):?@`},
	{id: "dsn-password", finds: "a password in a Go or Oracle connection string", keywords: "@tcp(|@unix(|sqlplus|oracle:",
		evidence: byPlace,
		pattern:  `\w:([^\s:]+)@(?:tcp|unix)\(|(?:sqlplus (?:-\w+ )*|oracle:\w+:)\w+/([^\s@]+)`},
	{id: "signed-url", finds: "a signature or key in a query string", keywords: "sig=|signature=|?key=|&key=|auth=", evidence: byHint,
		pattern: `(?i)[?&](?:sig|(?:x-amz-|x-goog-)?signature|key|auth)=([^\s&"']+)`},
	{id: "authorization", finds: "an Authorization header", keywords: "authorization", evidence: byHint,
		pattern: `(?i)authorization\\?["']?\]?[ \t]*[:=,][ \t]*f?\\?["']?(?:[a-z][a-z0-9-]{1,19} +)?(?:(\$\{[^}]*\})|([^\s"'\\]+))`},
	{id: "bearer", finds: "a bearer token", keywords: "bearer ", evidence: byHint, pattern: `(?i)\bbearer +([\w.~+/=-]{8,})`},
	{id: "cookie", finds: "a Cookie header", keywords: "cookie| -b ", with: "=", evidence: byPlace,
		pattern: `(?i)(?:cookie["']?: *|--cookie[ =]|\bcurl\b` + sameCommand + `-b )["']?[\w.-]+=([^\n"']+)`},
	{id: "password-assignment", finds: "`password=...` and its kin", keywords: "pass|pw|_auth", with: "=", evidence: byPlace,
		pattern: `(?i)(?:` + passwordName + `|[;?&] ?(?:pwd|pass))(?:=` + word + `|["']?\]? *=>? *(?:` + quoted + `))`},
	{id: "password-field", finds: "a quoted password in JSON, YAML or code", keywords: "pass|pw", with: ":", evidence: byPlace,
		pattern: `(?i)` + passwordName + `\\?["']?[ \t]*:[ \t]*(?:\\"([^"\n]*?)\\"|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`},
	{id: "named-secret", finds: "a value given to a name such as token, secret or api_key", keywords: nameKeywords,
		with: "=|:", evidence: byHint,
		pattern: `(?i)(?:(?:` + passwordName + `|` + keyName + `|\bpass|\bpw|(?-i:_KEY))\\?["']?\]?[ \t]*(?:=>|:=|=|:[ \t])|` +
			`(?:` + passwordName + `|[_-]` + keyName + `|api-?key):|` + keyName + `\\?["']:)[ \t]*` + word},
	{
		id:       "password-flag",
		finds:    "`--password X`, `--token X` and their kin",
		keywords: "-pass|-pw|-secret |-token |-key |-apikey ",
		evidence: byHint,
		pattern:  `(?i)(?:^|\s)-[\w-]*(?:` + passwordName + `|` + keyName + `)` + gap + `(?:-|` + word + `)`,
	},
	{id: "mysql-password", finds: "`mysql -pX`", keywords: "mysql|mariadb", with: " -p", evidence: byPlace,
		pattern: `\b(?:mysql|mariadb)` + sameCommand + `-p` + word},
	{
		id:       "login-password",
		finds:    "`-p X` of sshpass, `docker login` and the MongoDB and SQL Server clients",
		keywords: "sshpass|login|mongo|cqlsh|sqlcmd",
		with:     " -p",
		evidence: byPlace,
		pattern: `\b(?:sshpass +-p *|(?:(?:docker|podman|registry|az|oc|cf|oras|skopeo) login|mongo(?:sh|dump|restore|export|import|stat|top)?|cqlsh)` +
			`(?:[ \t]` + sameCommand + `|[ \t])-p *|sqlcmd` + sameCommand + `-P *)` + word,
	},
	{
		id:       "redis-password",
		finds:    "`redis-cli -a X`, `AUTH X` and `requirepass X`",
		keywords: "redis|valkey|keydb|AUTH |requirepass",
		with:     " -a|auth |requirepass",
		evidence: byPlace,
		pattern: `(?:-cli` + sameCommand + `(?:-a|(?i:auth)(?: +[\w-]+)?)|(?m:^|["'])AUTH(?: +[\w-]+)?|(?i:set|-|(?m:^)) ?(?:requirepass|masterauth))` +
			gap + word,
	},
	{
		id:       "basic-auth",
		finds:    "`curl -u user:X`",
		keywords: "curl|http|xh ",
		with:     " -u|-user| -a |--auth|u ",
		evidence: byPlace,
		pattern: `\b(?:curl` + sameCommand + `(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+)|(?:https?|xh) (?:` + sameCommand + `)?(?:-a|--auth)[ =]+)` +
			`(?:"[^\s:"]*:([^"]+)|'[^\s:']*:([^']+)|[^\s:"'/]*:` + word + `)`,
	},
	{
		id:       "secret-literal",
		finds:    "a value handed to a secret store",
		keywords: "--from-literal|--secret-string|secret set|secrets set|securestring|kv put|vault login|configure set",
		evidence: byHint,
		pattern: `(?:--from-literal[ =]+["']?[\w.-]+=|--secret-string[ =]+|(?:secret set|put-parameter)` + sameCommand + `(?:--body|-b|--value)[ =]+|` +
			`(?:secrets set|kv put)` + sameCommand + `\w+=|vault login +|configure set \S*(?:key|token) +)` + word,
	},
	{id: "sql-password", finds: "`PASSWORD 'X'` and `IDENTIFIED BY 'X'`", keywords: "password|identified", with: `'|"`, evidence: byPlace,
		pattern: `(?i)(?:\bpassword(?: +for +\S+ *=| *\(|\s)|\bidentified\s+(?:with\s+\w+\s+)?(?:by|as))\s*` +
			`(?:'\\''([^']*)|'"'"'([^']*)|\\?'((?:[^'\s]|'')(?:[^'\n]|'')*)'|\\?"([^"\s]+)")`},
	{id: "login-pair", finds: "\"login admin / X\"", keywords: "log|sign|cred", with: " / ", evidence: byHint,
		pattern: `(?i)\b(?:log ?in|sign[ -]?in|credentials|creds)(?: (?:as|with|is|are))?:? +[\w.@+-]+ / ` + word},
	{
		id:       "prose",
		finds:    "\"the password is X\"",
		keywords: "password |passphrase |token |secret |key ",
		with:     " is | was |password ",
		evidence: byHint,
		pattern: `(?i)\b(?:(?:password|passphrase|token|secret|api key)(?: (?:for|of|on|to)(?: \S+){1,4}?)? (?:is|was)(?: now)?:? +` + word +
			`|password +(?:to +)?([^\s"']*[a-z][^\s"']*\d[^\s"']*))`,
	},
}
