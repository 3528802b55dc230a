package secrets

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"relaybay/pkg/policy"
)

// fake makes up a secret of n characters, so that none is committed.
func fake(n int) string { return strings.Repeat("Zq7"+"xK2"+"mV9", n)[:n] }

// samples holds each detector's hits and near misses. In a hit, § is a made-up password and ¶ a made-up key.
var samples = map[string]struct{ hits, misses []string }{
	"private-key":    {[]string{"-----BEGIN RSA PRIVATE" + " KEY-----\n¶\n-----END RSA PRIVATE KEY-----"}, []string{"-----BEGIN PUBLIC KEY-----"}},
	"relaybay-token": {[]string{"rbt_¶"}, []string{"rbt_..."}},
	"aws-key":        {[]string{"AKIA" + strings.ToUpper(fake(16))}, []string{"ASIA-PACIFIC", "arn:aws:iam::123456789012:role/deploy"}},
	"github-token":   {[]string{"ghp_¶", "github_pat_¶"}, []string{"ghp_example"}},
	"gitlab-token":   {[]string{"glpat-¶"}, []string{"glpat-name"}},
	"slack-token":    {[]string{"xoxb-1-¶"}, []string{"xoxb-style tokens"}},
	"webhook-url":    {[]string{"https://hooks.slack.com/services/T0/B0/¶"}, []string{"hooks.slack.com"}},
	"stripe-key":     {[]string{"sk_live_¶"}, []string{"pk_live_¶"}},
	"model-key":      {[]string{"sk-ant-¶", "sk-¶"}, []string{"disk-usage-of-the-production-database-server"}},
	"google-key":     {[]string{"AIza¶"}, []string{"acme-prod-418203"}},
	"registry-token": {[]string{"npm_¶"}, []string{"npm_config_registry"}},
	"vault-token":    {[]string{"hvs.¶"}, []string{"secret/data/shop/prod", "op://Shop/db/password", "vault:kv/shop#password"}},
	"platform-token": {[]string{"dop_v1_¶", "sbp_¶"}, []string{"shop_v1_orders"}},
	"service-token":  {[]string{"SG.¶.¶", "shpat_¶"}, []string{"9fceb02d0ae598e95dc970b74767f19372d61af8", "123e4567-e89b-12d3-a456-426614174000"}},
	"jwt":            {[]string{"eyJ¶.eyJ¶.¶"}, []string{"eyJ is how they start"}},
	"url-password": {[]string{"postgres://shop:§@db/shop", "redis://:§@cache", "mysql://a:p@§@db", "postgres://a:b/§@db"},
		[]string{"postgres://shop@db:5432/shop", "postgres://a:${PASS}@db", "postgres://a:<password>@db", "https://x.io:8443/@me", "ssh://git@x.io:22/a"}},
	"url-token":     {[]string{"https://¶@x.io/a.git"}, []string{"https://deploy@x.io"}},
	"dsn-password":  {[]string{"root:§@tcp(db:3306)/a", "sqlplus scott/§@db"}, []string{"root@tcp(db:3306)/a"}},
	"signed-url":    {[]string{"https://x.io/a?v=1&sig=§"}, []string{"https://x.io/browse?key=SHOP-12"}},
	"authorization": {[]string{"curl -H 'Authorization: Basic §'", `{"Authorization": "Token §"}`}, []string{`-H "Authorization: Bearer $TOKEN"`}},
	"bearer":        {[]string{"Bearer §"}, []string{"uses bearer authentication"}},
	"cookie":        {[]string{"-H 'Cookie: a=b; session=§'", "curl -b sid=§ x.io"}, []string{"Cookie: sid=$SID"}},
	"password-assignment": {[]string{"PGPASSWORD=§ psql", "MYSQL_PWD='a §' mysql", "host=a password=§", "Server=a;Pwd=§;", "--password=§",
		`db_password = "§"`, `ssh h "DB_PASS=\"§\" run"`, "PASSWORD=a&§"},
		[]string{"PGPASSWORD=$PW psql", `PGPASSWORD="$(cat f)" psql`, "PGPASSFILE=~/.pgpass", "PWD=/srv", "password=<yours>", "bypass=1"}},
	"password-field": {[]string{`{"password":"§"}`, `-d "{\"password\": \"§\"}"`}, []string{`{"password": "${PW}"}`, `password: ""`}},
	"named-secret": {[]string{"GITHUB_TOKEN=§", "X-Api-Key: §", "X-Api-Key:§", `{"client_secret":"§"}`, "password: §", "pw: §", "AWS_SECRET_ACCESS_KEY=¶", "APP_KEY=§"},
		[]string{"password: ask the owner", "secret: shop-db-credentials", "secret=prod/shop/db", "token: LIVE_API_TOKEN", "max_tokens=100",
			"arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-AbC123", "SSH_KEY=~/.ssh/id_ed25519", "secret = { env = \"DB_URL\" }"}},
	"password-flag":  {[]string{"mongosh --password §", "vercel --token §"}, []string{"docker login --password-stdin", "psql --password -h db"}},
	"mysql-password": {[]string{"mysql -u a -p§ db", "mysqldump -p'§'"}, []string{"mysql -u a -p db", "mysql -P3306", "mysql -e 'x' && mkdir -pv a"}},
	"login-password": {[]string{"sshpass -p § ssh h", "docker login -u a -p §", "docker login -p §", "sqlcmd -S a -P §"},
		[]string{"sshpass -e ssh -p 22 h", "docker run -p 27017:27017 mongo"}},
	"redis-password": {[]string{"redis-cli -h a -a § ping", "redis-cli auth §", "AUTH §", "AUTH me §", "redis-cli config set requirepass §"},
		[]string{`redis-cli -a "$PW" ping`, "BASIC AUTH protects it"}},
	"basic-auth":     {[]string{"curl -u me:§ x.io", "curl -su 'me:§' x.io", "http -a me:§ x.io"}, []string{"curl -u me:$PW x.io", "curl -u me https://x.io"}},
	"secret-literal": {[]string{"kubectl create secret generic a --from-literal=b=§", "gh secret set A --body §"}, []string{"--from-literal=mode=fast"}},
	"sql-password": {[]string{"ALTER ROLE a PASSWORD '§'", "CREATE USER a IDENTIFIED BY '§'", `psql -c 'alter role a password '\''§'\'''`},
		[]string{"ALTER ROLE a PASSWORD NULL", "grep 'password' a 'b'"}},
	"telegram-token":  {[]string{"https://api.telegram.org/bot123456:¶/getMe"}, []string{"https://x.io/bots"}},
	"secret-input":    {[]string{"echo § | docker login --password-stdin", "echo deploy:§ | chpasswd"}, []string{"echo $PW | docker login --password-stdin"}},
	"secret-argument": {[]string{"u.set_password('§')", "get(url, auth=('me', '§'))"}, []string{"get_secret('shop-db')"}},
	"random":          {[]string{"./deploy.sh " + fake(21)}, []string{"https://docs.google.com/document/d/¶/edit", "prj_¶", "AWSLambdaBasicExecutionRole"}},
	"password-like":   {[]string{"shopctl login me §"}, []string{"shopctl login me §"}},
	"login-pair":      {[]string{"login admin / §", "Sign in as qa@shop.example / §"}, []string{"login with SSO / Okta", "grep login src/App2x.tsx"}},
	"prose": {[]string{"the password is §", "The password for staging is §.", "set the password to §"},
		[]string{"The password is in 1Password.", "the token is rotated monthly", "The password is kept under shop/prod",
			"The token is base64-encoded", "The password is argon2id-hashed.", "the secret is SHA-256-signed", "The token is OAuth2", "The API key is 32-byte"}},
}

func fill(sample string) string {
	return strings.NewReplacer("§", fake(11), "¶", fake(44)).Replace(sample)
}

func TestEveryDetectorAgainstItsSamples(t *testing.T) {
	docs, err := os.ReadFile("../../docs/secrets.md")
	if err != nil {
		t.Fatal(err)
	}
	var scanner Scanner
	for _, info := range BuiltIn() {
		own := samples[info.ID]
		if len(own.hits) == 0 || len(own.misses) == 0 || !strings.Contains(string(docs), "| `"+info.ID+"` | "+info.Description+" |") {
			t.Errorf("%s needs hits, near misses and its row in docs/secrets.md", info.ID)
		}
		for _, sample := range own.hits {
			text := fill(sample)
			if !slices.ContainsFunc(scanner.searchText(text).finds, func(f find) bool { return f.by.id == info.ID }) {
				t.Errorf("%s misses %s", info.ID, sample)
			}
			masked := scanner.Mask(text)
			if strings.Contains(strings.ToLower(masked), strings.ToLower(fake(6))) || scanner.Mask(masked) != masked {
				t.Errorf("%s is masked as %s, and then as %s", sample, masked, scanner.Mask(masked))
			}
			if info.ID == "password-like" {
				continue
			}
			if err := scanner.Check("notes", text); err == nil || strings.Contains(err.Error(), fake(6)) || !strings.HasPrefix(err.Error(), "notes ") {
				t.Errorf("Check(%s) = %v", sample, err)
			}
		}
		for _, sample := range own.misses {
			if err := scanner.Check("notes", fill(sample)); err != nil {
				t.Errorf("Check(%s) = %v", sample, err)
			}
		}
	}
}

var ordinaryCommands = []string{
	"kubectl --context acme-prod -n shop get pods -o wide | head -20",
	`psql -h db.prod.acme.example -p 5432 -U shop shop -c "SELECT count(*) FROM orders WHERE id = 1"`,
	"ssh deploy@shop-prod 'sudo systemctl restart shop'",
	"curl -sS -X POST https://api.acme.example/v1/jobs",
	"redis-cli -h cache.prod.acme.example INFO memory",
	"mysql -h mysql.acme.example -u report billing -e 'SHOW TABLES'",
	"git push origin main",
}

func TestAnOrdinaryCommandNeedsNoPattern(t *testing.T) {
	for _, command := range ordinaryCommands {
		for _, d := range patterns {
			if d.mayMatch(command, strings.ToLower(command)) {
				t.Errorf("%s would compile the pattern of %s", command, d.id)
			}
		}
	}
}

func TestTheOwnersSettings(t *testing.T) {
	scanner, err := New(policy.Secrets{Detectors: []policy.Detector{{ID: "own", Pattern: `acme_(\d{4})`}},
		Disable: []string{"github-token", "random", "password-like"}, Excuse: []string{"^postgres$"}})
	if err != nil {
		t.Fatal(err)
	}
	if refusal := new(Refusal); !errors.As(scanner.Check("f", "acme_1234"), &refusal) || *refusal != (Refusal{"f", "own"}) {
		t.Errorf("the added detector gave %v", refusal)
	}
	if got := scanner.Mask(fill("acme_1234 ghp_¶ postgres://a:postgres@db")); got != fill("acme_[masked] ghp_¶ postgres://a:postgres@db") {
		t.Errorf("got %s", got)
	}
	for _, bad := range []policy.Secrets{{Detectors: []policy.Detector{{ID: "a", Pattern: "("}}}, {Excuse: []string{".*"}}, {Disable: []string{"jvt"}}} {
		if _, err := New(bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, command := range ordinaryCommands {
		f.Add(command, "'")
	}
	f.Add("password=\"", "\\")
	f.Fuzz(func(t *testing.T, before, after string) {
		key := fake(44)
		if strings.Contains(before+after, key[:6]) {
			t.Skip()
		}
		var scanner Scanner
		text := before + " ghp_" + key + " " + after
		if masked := scanner.Mask(text) + scanner.Command(text).String(); strings.Contains(masked, key[:6]) || scanner.Check("f", text) == nil {
			t.Errorf("the key got through in %q", masked)
		}
	})
}
