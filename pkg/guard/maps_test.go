package guard_test

import (
	"testing"

	"relaybay/pkg/policy"
)

func TestEnvironmentsThatShareAHostByPort(t *testing.T) {
	w := newWorld(t)
	staging, live := &w.project.Environments[1], &w.project.Environments[2]
	staging.Hosts = []string{"box.acme.example:8443", "pair.acme.example"}
	live.Hosts = []string{"box.acme.example", "pair.acme.example:8443"}
	staging.Database = []policy.Database{
		{Type: "postgres", Host: "pg.acme.example", Port: 5433, Name: "shop"},
		{Type: "postgres", Host: "pool.acme.example", Port: 6432, Name: "shop_staging"},
	}
	live.Database = []policy.Database{
		{Type: "postgres", Host: "pg.acme.example", Name: "shop"},
		{Type: "postgres", Host: "pool.acme.example", Name: "shop"},
	}
	w.publish(policy.Policy{})
	w.expect(t, `
		elsewhere curl -X DELETE https://box.acme.example:8443/a
		destroy curl -X DELETE https://box.acme.example/a
		destroy curl -X DELETE https://box.acme.example:9000/a
		elsewhere curl -X DELETE https://pair.acme.example/a
		destroy curl -X DELETE https://pair.acme.example:8443/a
		destroy ssh pair.acme.example rm -r /srv
		elsewhere dropdb -h pg.acme.example -p 5433 shop
		destroy dropdb -h pg.acme.example shop
		destroy dropdb -h pool.acme.example -p 6432 shop
		elsewhere dropdb -h pool.acme.example -p 6432 shop_staging
		elsewhere backfill --dsn postgres://pg.acme.example:5433/shop
		unknown backfill --dsn postgres://pg.acme.example:5432/shop
		unknown backfill --from pg.acme.example:5433 --to pg.acme.example`)
}

func TestEnvironmentsThatShareACloudAccount(t *testing.T) {
	w := newWorld(t)
	w.project.Environments[1].Cloud = []policy.Cloud{{Provider: "aws", ID: "acme-main"}, {Provider: "aws", ID: "uploads-staging"}}
	w.project.Environments[2].Cloud = []policy.Cloud{{Provider: "aws", ID: "acme-main"}, {Provider: "aws", ID: "uploads-live"}}
	w.publish(policy.Policy{})
	w.expect(t, `
		elsewhere aws --profile acme-main s3 rm s3://uploads-staging/a
		destroy aws --profile acme-main s3 rm s3://uploads-live/a
		destroy aws --profile acme-main s3 rm s3://unlisted/a
		write aws --profile acme-main s3 cp s3://uploads-staging/a s3://unlisted/a
		read aws --profile acme-main s3 sync s3://uploads-live s3://uploads-staging
		elsewhere AWS_PROFILE=acme-main sls remove --stage staging
		destroy AWS_PROFILE=acme-main sls remove --stage prod
		destroy AWS_PROFILE=acme-main sls remove`)
}

func TestTheNameOfAnotherStageSettlesWhatEnvironmentsShare(t *testing.T) {
	w := newWorld(t)
	for _, shared := range []*policy.Environment{&w.project.Environments[1], &w.project.Environments[2]} {
		shared.Cloud, shared.SSH = []policy.Cloud{{Provider: "gcp", ID: "acme-main"}}, []policy.SSH{{Alias: "kiwi"}}
		shared.Kubectl = []policy.Kubectl{{Context: "one"}}
	}
	w.publish(policy.Policy{})
	w.expect(t, `
		elsewhere gcloud run services delete web-dev --project acme-main
		destroy gcloud run services delete web --project acme-main
		elsewhere kubectl --context one delete deployment web-staging
		destroy kubectl --context one delete deployment web
		destroy kubectl --context one delete pod test-runner
		destroy ssh kiwi 'npm ci --omit=dev && rm -r /usr/local/shop/test'
		write gcloud run deploy web --source ./local/test --project acme-main
		elsewhere ssh kiwi 'rm -r /srv/staging/cache 2>/dev/null'
		destroy ssh kiwi 'rm -r /srv/cache 2>/dev/null'
		destroy ssh kiwi 'rm -r /srv/staging/cache /srv/production/cache'`)
}

func TestAzureNounsThatHoldAVerb(t *testing.T) {
	w := newWorld(t)
	w.project.Environments[2].Cloud = []policy.Cloud{{Provider: "azure", ID: "shop-live"}}
	w.publish(policy.Policy{})
	w.expect(t, `
		read az network dns record-set list -g shop-live
		destroy az network dns record-set a delete -g shop-live -n www
		write az webapp config access-restriction add -g shop-live
		read az storage share-rm list -g shop-live`)
}

func TestTargetsOnNoMapThatAreNamedLikeLive(t *testing.T) {
	newWorld(t).expect(t, `
		unmapped ssh deploy@prod01.other.example sudo systemctl restart app
		elsewhere ssh deploy@prod01.other.example uptime
		unmapped aws rds delete-db-instance --db-instance-identifier billing-prod
		elsewhere aws rds delete-db-instance --db-instance-identifier billing-prod --profile acme-staging
		unmapped aws s3 rm s3://uploads-production/a
		elsewhere aws s3 cp prod.json s3://scratch/a
		elsewhere aws s3 cp s3://uploads-production/a .
		unmapped AWS_PROFILE=BillingProd aws ec2 terminate-instances --instance-ids i-1
		unmapped curl -X DELETE https://api.prd.other.example/orders/1
		elsewhere curl https://api.prd.other.example/orders/1
		elsewhere curl -d grant_type=code https://login.live.com/oauth20_token.srf
		unmapped DATABASE_URL=postgres://orders-prod.fly.dev/a npx prisma migrate reset
		elsewhere DATABASE_URL=postgres://localhost/orders_production npx prisma migrate reset
		unmapped backfill postgres://db.prod.other.example/a
		unmapped ssh -fNL 7000:db.prod.other.example:5432 jump && psql -p 7000 -c 'DROP TABLE a'
		elsewhere psql -h db.prod.other.example -c 'SELECT 1'
		elsewhere kubectl --context pre-prod delete ns a
		elsewhere kubectl --context prod-test delete ns a
		elsewhere fly deploy -a liveview-demo
		elsewhere git commit -m 'deploy to eu-prod' && mkdir prod && docker build -t shop:prod .`)
}
