package guard_test

import (
	"strings"
	"testing"
)

func TestTheShellIsFollowed(t *testing.T) {
	newWorld(t).expect(t, `
		destroy if ping -c1 x; then c=acme-prod; else c=kind-shop; fi; kubectl --context $c delete ns a
		elsewhere e=staging; if [ "$e" = production ]; then c=acme-prod; else c=kind-shop; fi; kubectl --context $c delete ns a
		elsewhere e=staging; [[ $e == prod* ]] && kubectl --context acme-prod delete ns a
		elsewhere false && kubectl --context acme-prod delete ns a
		elsewhere exit 0; kubectl --context acme-prod delete ns a
		destroy [ -z "$TOKEN" ] && exit 1; kubectl --context acme-prod delete ns a
		destroy : "${TOKEN:?}"; kubectl --context acme-prod delete ns a
		destroy kubectl --context "$(cat .context || echo acme-prod)" delete ns a
		destroy cd "$(git rev-parse --show-toplevel || pwd)" && psql -h db.prod.acme.example -f db/reset.sql
		destroy kubectl --context "$(pick-context acme-prod)" delete ns a
		destroy kubectl --context "$(pick-context)" delete ns a
		elsewhere cd /tmp && kubectl --context "$(pick-context)" delete ns a
		elsewhere curl -X DELETE "$(pick-url)"
		destroy kubectl --context "$CONTEXT" delete ns a
		elsewhere f() { local c=acme-prod; }; c=kind-shop; f; kubectl --context $c delete ns a
		destroy f() { c=acme-prod; }; c=kind-shop; f; kubectl --context $c delete ns a
		elsewhere c=kind-shop; echo | c=acme-prod; kubectl --context $c delete ns a
		elsewhere PGHOST=db.prod.acme.example; dropdb shop
		destroy PGHOST=db.prod.acme.example; export PGHOST; dropdb shop
		destroy declare -A c=([live-eu]=acme-prod [dev]=kind-shop); kubectl --context "${c[live-eu]}" delete ns a
		destroy set -- --env acme-prod; while [ $# -gt 0 ]; do case $1 in --env) c=$2; shift;; esac; shift; done; kubectl --context $c delete ns a
		destroy set -- -c acme-prod; while getopts c: o; do case $o in c) c=$OPTARG;; esac; done; kubectl --context $c delete ns a
		destroy printf 'builder\nw1\n' | while read -r h; do ssh $h rm -r /srv; done
		destroy read -r user host <<< 'deploy w1'; ssh $user@$host rm -r /srv
		destroy for f in db/re*.sql; do psql -h db.prod.acme.example -f $f; done
		destroy trap 'kubectl --context $c delete ns a' EXIT; c=acme-prod
		destroy alias kp='kubectl --context acme-prod'; kp delete ns a
		destroy \kubectl --context=acme-'prod' del""ete ns a
		destroy command kubectl --context acme-prod delete ns a
		destroy source <(grep DATABASE_URL .env.production); psql $DATABASE_URL -c 'TRUNCATE a'
		destroy psql -h db.prod.acme.example -f <(echo 'DROP TABLE a')
		destroy h=db.staging.acme.example; psql -h ${h/staging/prod} -c 'DROP TABLE a'
		read retry() { "$@" || retry "$@"; }; retry kubectl --context acme-prod get pods
		unknown psql -h db.prod.acme.example -c "$(make-sql)"
		unknown kubectl --context acme-prod delete ns "a
		elsewhere kubectl --context acme-prod-mirror delete ns "a
		tamper rm ~/.relaybay/policy.toml "`)
}

func TestExplosionsAreBounded(t *testing.T) {
	w := newWorld(t)
	for _, explosion := range w.Explosions() {
		if got := w.command(explosion.Command); got.Verdict.String() != strings.Replace(explosion.Answer, "silent", "pass", 1) {
			t.Errorf("%s: want %s, got %v: %.300s", explosion.Name, explosion.Answer, got.Verdict, got.Reason)
		}
	}
}

func TestUnknownPrograms(t *testing.T) {
	newWorld(t).expect(t, `
		unknown reconcile --db=postgres://DB.prod.acme.example:5432/shop
		unknown k6 run -e URL=https://shop.acme.example load.js
		unknown reconcile --host vault
		elsewhere reconcile vault production
		unknown reconcile --stage prod
		elsewhere assets build --env production
		unknown reconcile localhost:15432
		elsewhere reconcile localhost:5432 acme-prod-mirror ./acme-prod/file
		elsewhere reconcile mysql://mysql.acme.example/billing_staging
		unknown reconcile "$LIVE_DATABASE_URL"
		unknown API=https://api.acme.example reconcile
		unknown reconcile --env-file .env.production
		elsewhere source .env.production; reconcile`)
}
