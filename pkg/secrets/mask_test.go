package secrets

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"relaybay/pkg/policy"
)

func TestAMaskHidesTheSecretAndNothingElse(t *testing.T) {
	// A plain word stands for the secret, so that only its place can give it away.
	for _, command := range []string{
		"PGPASSWORD=§ psql postgres://shop:§@db/shop -c 'select 1'; mysql -p§ billing && ls",
		"grep -c 'API_TOKEN=' f && kubectl --context acme-prod delete ns shop",
		`ssh web "grep -c 'API_TOKEN=' f && rm -rf '/srv/shop'"`,
		`ssh web 'DB_PASSWORD=§;rm -rf /srv/shop'`,
		"psql --no-password -c 'drop table orders'",
		"psql --password postgres://db/shop",
		`PASSWORD="§$(kubectl delete ns shop)" ./run`,
		`echo '-----BEGIN' && kubectl delete ns shop`,
		"fly secrets set A=§ B=§ -a shop",
		"heroku config:set LOG_LEVEL=debug DB_PASSWORD_PROD=§",
		"echo § | docker login --password-stdin && echo done",
		"echo 'drop table orders' | sudo -S psql",
		"wrangler secret put NAME <<EOF\n§\nEOF\nls",
		"kubectl apply -f - <<EOF\nkind: Secret\nmetadata:\n  name: db\ndata:\n  url: §\n  pem: |\n    §\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  mode: fast\nEOF",
		`X=§; Y=$X; Z=kept; mysql -p"$Y" $Z`,
		`psql "password=${PW:-§} host=db"`,
		`psql -c "INSERT INTO users (name, password) VALUES ('ann', '§'), ('bob', '§')"`,
		`psql -c 'ALTER ROLE a PASSWORD $$§$$'`,
		`python3 -c "connect(user='a', password='§'); drop()"`,
		`curl -d "{\"user\":\"a\",\"password\":\"§\"}" -H 'Cookie: a=§; b=§' x.io`,
		"gcloud secrets versions access latest --secret=db-password",
		`psql --password "$(echo § | base64 -d)"`,
		"rake password:reset # the token is base64-encoded",
		"mysql -p§ -e 'never closed",
		"docker run --name mongo -p 27017:27017 mongo",
		"git checkout 9fceb02d0ae598e95dc970b74767f19372d61af8 && kubectl delete pod web-7d9f8b6c5d-x2x4z",
		"aws ec2 stop-instances --instance-ids i-0abc123def4567890 --client-id 123e4567-e89b-12d3-a456-426614174000",
		"rails db:migrate:down VERSION=20240101120000 && pg_restore backup20240101T120000Z",
	} {
		got := new(Scanner).Command(strings.ReplaceAll(command, "§", "opensesame")).String()
		if want := strings.ReplaceAll(command, "§", Masked); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// The shapes are calls with § where a program takes a secret.
func TestEveryShapeIsMasked(t *testing.T) {
	shapes, err := os.ReadFile("../../testdata/secret-shapes.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var scanner Scanner
	for shape := range strings.Lines(string(shapes)) {
		for _, secret := range []string{fake(21), "autumn" + "2931k"} {
			var call struct {
				Command, Tool string
				Input         json.RawMessage
			}
			if err := json.Unmarshal([]byte(strings.ReplaceAll(shape, "§", secret)), &call); err != nil {
				t.Fatal(err)
			}
			mask, text := scanner.Command, call.Command
			if call.Tool != "" {
				mask, text = scanner.Text, call.Tool+" "+string(call.Input)
			}
			masked := mask(text).String()
			if strings.Contains(masked, secret) || len(strings.Fields(masked)) != len(strings.Fields(text)) || mask(masked).String() != masked {
				t.Errorf("%s is masked as %s, and then as %s", text, masked, mask(masked))
			}
		}
	}
}

func TestArgumentsAreMaskedOneByOne(t *testing.T) {
	got := new(Scanner).Arguments([]string{"etcdctl", "--password", "open sesame", "--token=abc", "", "del"})
	if masked, _ := json.Marshal(got); string(masked) != `["etcdctl","--password","[masked]","--token=[masked]","","del"]` {
		t.Errorf("got %s", masked)
	}
}

func TestARegisteredNameStaysReadable(t *testing.T) {
	name := strings.ToLower(fake(20))
	command := "supabase db push --project-ref=x " + name + " https://" + name + ".supabase.co --password=" + name
	got := new(Scanner).Sparing(func(word string) bool { return word == name }).Command(command).String()
	if want := strings.TrimSuffix(command, name) + Masked; got != want {
		t.Errorf("got %s", got)
	}
}

func TestSettingsThatFailToLoadMaskMore(t *testing.T) {
	own := policy.Detector{ID: "own", Pattern: `acme_\d{4}`}
	for name, settings := range map[string]policy.Secrets{
		"a disabled detector is gone": {Detectors: []policy.Detector{own}, Disable: []string{"renamed"}},
		"an excuse is broken":         {Detectors: []policy.Detector{own}, Excuse: []string{"(", ".*"}},
		"the detector is broken":      {Detectors: []policy.Detector{{ID: "own", Pattern: own.Pattern + "("}}},
	} {
		if got := Load(settings).Command("shopctl wipe acme_1234").String(); got != "shopctl wipe [masked]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func BenchmarkCommand(b *testing.B) {
	var scanner Scanner
	for name, command := range map[string]string{
		"ordinary": ordinaryCommands[1],
		"flags":    "mysql " + strings.Repeat("--password=a -p ", 2000),
		"names":    "x '" + strings.Repeat("password=", 3500) + "'",
		"brackets": "x '" + strings.Repeat("auth(", 6000) + "'",
		"pipes":    strings.Repeat("echo a | passwd | ", 1700) + "x",
		"nested":   strings.Repeat(`echo "$(`, 3000) + strings.Repeat(`)"`, 3000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scanner.Command(command)
			}
		})
	}
}
