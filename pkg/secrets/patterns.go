package secrets

// pemBreak parts the lines of a key, which may be escaped or have been joined by spaces.
const pemBreak = `(?:\s|\\+[nr])+`

// patterns holds the detectors that are regular expressions: the forms of known keys, and two ways of saying one in prose.
// Their samples are in the tests, built at run time.
var patterns = []*detector{
	{id: "private-key", finds: "PEM, OpenSSH, PGP, PuTTY and age private keys",
		keywords: "PRIVATE KEY|AGE-SECRET|Private-Lines|LS0tLS1CRUdJT",
		pattern: `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:` + pemBreak + `(?:[A-Za-z0-9+/=]{16,}|[A-Z][\w-]+: [\w,-]+))*` +
			`(?:(?:` + pemBreak + `[A-Za-z0-9+/=]+){0,2}(?:` + pemBreak + `)?-----END [A-Z0-9 ]*-----)?|AGE-SECRET-KEY-1[0-9A-Z]{50,}|` +
			`Private-Lines: \d+((?:` + pemBreak + `[A-Za-z0-9+/=]{16,})+)|LS0tLS1CRUdJT[A-Za-z0-9+/]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRFI)[\w+/=]+`},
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
	{id: "telegram-token", finds: "Telegram bots' tokens", keywords: "/bot", pattern: `/bot\d{5,}:([\w-]+)`},
	{id: "login-pair", finds: "\"login admin / X\"", keywords: "log|sign|cred", with: " / ", evidence: byHint,
		pattern: `(?i)\b(?:log ?in|sign[ -]?in|credentials|creds)(?: (?:as|with|is|are))?:? +[\w.@+-]+ / ["'` + "`" + `]?([^\s"';|&` + "`" + `]+)`},
	{id: "prose", finds: "\"the password is X\"", keywords: "password |passphrase |token |secret |key ", with: " is | was | to ",
		evidence: byHint,
		pattern: `(?i)\b(?:(?:password|passphrase|token|secret|api key)(?: (?:for|of|on|to)(?: \S+){1,4}?)? (?:is|was)(?: now)?:?|password to)` +
			` +["'` + "`" + `]?([^\s"';|&` + "`" + `]+)`},
}
