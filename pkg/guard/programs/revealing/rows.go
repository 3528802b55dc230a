// Package revealing lists the uses of programs that print secrets. Whether a secret then reaches the agent is the engine's to tell.
package revealing

import "relaybay/pkg/guard/engine"

// Rows is the table. Each row's examples hold a call that reveals and its harmless twin.
var Rows = []engine.Revealing{
	// Clusters and containers.
	{
		Names: "kubectl",
		Uses:  "get -o|--output|--template, view-secret, create token, extract, whoami -t|--show-token",
		When:  asksForSecrets,
		Examples: `
		reveal kubectl --context acme-prod get secret/db -o json
		reveal kubectl --context acme-prod get cm,secrets -oyaml | head -50
		read kubectl --context acme-prod get secrets -o name
		read kubectl --context acme-prod get secret db -o json | jq '.data | keys'
		read kubectl --context acme-prod get secret db -o yaml > /tmp/db.yaml`,
	},
	{
		Names: "kubectl", Uses: "config view --raw|--flatten", Shows: kubeconfig,
		Examples: `elsewhere kubectl config view --raw`,
	},
	{
		Names: "docker", Uses: "inspect, container|service inspect",
		Examples: `
		reveal ssh shop-prod docker inspect web
		read ssh shop-prod docker inspect -f '{{.State.Health.Status}}' web`,
	},
	{
		Names: "docker docker-compose", Uses: "config|convert", Except: "config -q|--quiet|--services|--volumes|--images|--no-interpolate, config *",
		Shows: composeVariables,
		Examples: `
		reveal ssh shop-prod 'cd /srv/shop && docker compose config'
		read ssh shop-prod 'cd /srv/shop && docker compose config --services'`,
	},

	// Secret stores.
	{
		Names: "vault", Uses: "kv get, read, token lookup, unwrap", Except: "read sys/*|*/metadata/*|*/config|*/roles/*|*/role/*", Of: namedInStore,
		Examples: `
		reveal vault kv get kv/acme/billing
		reveal vault read -address=https://vault.prod.acme.internal database/creds/shop
		read vault kv list -address=https://vault.prod.acme.internal shop
		elsewhere vault kv get kv/acme/scratch`,
	},
	{
		Names: "aws",
		Uses: `secretsmanager get-secret-value|batch-get-secret-value, ssm get-parameter|get-parameters|get-parameters-by-path|get-parameter-history --with-decryption,
			kms decrypt, ecr get-login-password, rds generate-db-auth-token, sts get-session-token|assume-role*|get-federation-token, eks get-token,
			lambda get-function|get-function-configuration, iam create-access-key, codeartifact get-authorization-token,
			redshift get-cluster-credentials, apigateway get-api-key|get-api-keys --include-value|--include-values,
			elasticbeanstalk describe-configuration-settings, cognito-idp describe-user-pool-client, lightsail get-*-password`,
		Of: namedInStore,
		Examples: `
		reveal aws --profile acme-live ssm get-parameter --name /shop/db --with-decryption
		reveal aws ssm get-parameter --name /prod/shop/db --with-decryption
		elsewhere aws ssm get-parameter --name /staging/shop/db --with-decryption
		read aws --profile acme-live secretsmanager get-secret-value --secret-id db --query VersionId
		read aws --profile acme-live ecr get-login-password | docker login --password-stdin r.example`,
	},
	{
		Names: "aws", Uses: "configure export-credentials, configure get *secret_access_key|*session_token", Of: awsProfile,
		Examples: `
		reveal aws configure get aws_secret_access_key --profile acme-live
		elsewhere aws configure get region --profile acme-live`,
	},
	{
		Names: "gcloud", Uses: "secrets versions access, services api-keys get-key-string, redis instances get-auth-string", Except: "secrets --out-file", Of: namedInStore,
		Examples: `
		reveal gcloud secrets versions access latest --secret db-password --project acme-live-7731
		read gcloud secrets versions list db-password --project acme-live-7731`,
	},
	{
		Names: "az",
		Uses: `keyvault secret show, * config appsettings|connection-string list, * keys list, * * keys list, * list-keys, * * show-connection-string,
			acr credential show, webapp deployment list-publishing-*, containerapp secret show, containerapp secret list --show-values,
			staticwebapp secrets|appsettings list, * * * keys list`,
		Of: namedInStore,
		Examples: `
		reveal az keyvault secret show --vault-name shop-prod -n db
		elsewhere az keyvault secret show --vault-name scratch -n db`,
	},
	{
		Names: "doppler", Uses: "secrets ., secrets get, secrets download --no-file", Except: "secrets --only-names", Variable: true, Of: dopplerConfig,
		Examples: `
		reveal doppler secrets -c prd
		elsewhere doppler secrets -c prd --only-names
		elsewhere doppler secrets -c dev`,
	},
	{
		Names: "doppler", Uses: "secrets substitute", Except: "--output", Of: dopplerConfig,
		Examples: `
		reveal doppler secrets substitute config.tmpl -c prd
		elsewhere doppler secrets substitute config.tmpl -c prd --output /tmp/config`,
	},
	{Names: "nomad", Uses: "var get", Examples: `reveal NOMAD_ADDR=http://nomad.prod.acme.internal:4646 nomad var get nomad/jobs/shop`},
	{Names: "infisical", Uses: "secrets ., secrets get, export", Variable: true, Of: namedInStore, Examples: `reveal infisical export --env=prod`},
	{
		Names: "chamber", Uses: "read|export|env, list -e|--expand", Except: "export -o|--output-file", Of: namedInStore,
		Examples: `
		reveal chamber read shop/production db_password
		elsewhere chamber export shop/production -o /tmp/secrets.json`,
	},
	{
		Names: "op", Uses: "read, item get --reveal|--format, document get", Except: "read -o|--out-file", Of: usedByDeploy,
		Examples: `
		reveal op read op://Production/db/password
		elsewhere op read op://Personal/wifi/password`,
	},
	{
		Names: "sops", Uses: "-d|--decrypt, decrypt", Except: "-i|--in-place|--output", Of: encryptedInProject,
		Examples: `
		reveal sops -d envs/production/secrets.yaml
		reveal sops -d --output /dev/stdout envs/production/secrets.yaml
		elsewhere sops -d --output /tmp/secrets.yaml envs/production/secrets.yaml
		elsewhere sops -d envs/staging/secrets.yaml`,
	},
	{Names: "ansible-vault", Uses: "view", Of: encryptedInProject, Examples: `reveal ansible-vault view group_vars/production/vault.yml`},
	{Names: "ansible-vault", When: decryptsToOutput, Of: encryptedInProject, Examples: `reveal ansible-vault decrypt vars/production.yml --output=-`},
	{Names: "credstash berglas", Uses: "get|getall|access", Of: namedInStore, Examples: `reveal credstash get prod.db`},
	{
		Names: "bw", Uses: "get item|password|totp|notes, get attachment --raw, list items", Of: namedInStore,
		Examples: `
		reveal bw list items --search production
		elsewhere bw get username production-db`,
	},
	{
		Names: "lpass", Uses: "show", Except: "-c|--clip|--username|--url|--id|--name", Of: namedInStore,
		Examples: `
		reveal lpass show --password acme/production/db
		elsewhere lpass show --username acme/production/db`,
	},
	{Names: "pulumi esc", Uses: "open, env open", Of: namedInStore, Examples: `reveal pulumi env open acme/prod`},
	{Names: "aws-vault", Uses: "export", Of: namedInStore, Examples: `reveal aws-vault export acme-live`},
	{Names: "helm", Uses: "secrets view|decrypt", Of: encryptedInProject, Examples: `reveal helm secrets view secrets.prod.yaml`},
	{
		Names: "age agenix ejson eyaml", Uses: "-d|--decrypt, decrypt|d", Except: "-o|--output", Of: encryptedInProject,
		Examples: `
		reveal ejson d config/secrets.production.ejson
		reveal age -d -i key.txt -o - secrets.production.age
		elsewhere age -d -i key.txt -o /tmp/secrets secrets.production.age`,
	},
	{
		Names: "gpg gpg2", Except: "-o|--output", When: gpgDecrypts, Of: namedInStore,
		Examples: `
		reveal gpg -d production.env.gpg
		reveal gpg --output=- production.env.gpg
		elsewhere gpg production.env.gpg
		elsewhere gpg -o - -c production.env`,
	},
	{Names: "trellis", Uses: "vault view", Of: namedInStore, Examples: `reveal trellis vault view production`},
	{
		Names: "pass gopass", Uses: "show, */*", Except: "-c|--clip", Of: namedInStore,
		Examples: `reveal pass show acme/prod/db`,
	},
	{
		Names: "rails", Uses: "credentials:show|credentials:fetch", Of: railsCredentials,
		Examples: `reveal bin/rails credentials:show --environment production`,
	},

	// Platforms' variables and keys.
	{
		Names: "heroku", Uses: "config ., config:get, pg:credentials:url|redis:credentials|releases:info|pg:backups:url", Variable: true,
		Examples: `
		reveal heroku config:get DATABASE_URL -a acme-shop-live
		read heroku config:get WEB_CONCURRENCY -a acme-shop-live
		read heroku config -a acme-shop-live | cut -d: -f1
		read heroku config -a acme-shop-live | grep LOG_LEVEL`,
	},
	{Names: "gigalixir", Uses: "config|env ., env-get|config:get", Variable: true, Examples: `reveal scalingo --app acme-shop-live env-get DATABASE_URL`},
	{
		Names: "dokku", Uses: "config|config:show|config:get|config:export, postgres:info|mysql:info|mariadb:info|mongo:info|redis:info",
		Except: "--status|--version|--links|--exposed-ports|--data-dir|--config-dir|--id|--internal-ip|--service-root", When: asksDokkuForSecret,
		Examples: `
		reveal ssh shop-prod dokku postgres:info db --dsn
		read ssh shop-prod dokku postgres:info db --internal-ip
		reveal ssh shop-prod dokku config:show shop
		read ssh shop-prod dokku config:get shop LOG_LEVEL`,
	},
	{Names: "netlify", Uses: "env:get, env:list --plain|--json", Variable: true, Examples: `reveal netlify env:get STRIPE_KEY --context production`},
	{
		Names: "railway", Uses: "variables|variable|vars ., variables|variable list", Except: "--set",
		Examples: `reveal railway variables -e production`,
	},
	{Names: "eb", Uses: "printenv", Examples: `reveal eb printenv --profile acme-live`},
	{Names: "supabase", Uses: "projects api-keys, branches get", Of: linkedSupabase, Examples: `reveal supabase projects api-keys --project-ref livzxcvbnmlkjhgfdsap`},
	{
		Names: "firebase", Uses: "functions:secrets:access|functions:config:get",
		Examples: `reveal firebase functions:secrets:access STRIPE_KEY -P acme-live-7731`,
	},
	{Names: "serverless", Uses: "secret|secrets list|get", Examples: `reveal sst secret list --stage production`},
	{Names: "kamal", Uses: "secrets print|fetch", Of: (*engine.Call).Targets, Examples: `reveal kamal secrets print -d production`},
	{Names: "cf", Uses: "env|e|service-key", Examples: `reveal cf target -s production && cf env shop`},
	{
		Names: "convex", Uses: "env get|list", Variable: true,
		Examples: `
		reveal npx convex env get STRIPE_KEY --prod
		read npx convex env get SITE_NAME --prod
		elsewhere npx convex env list`,
	},
	{Names: "eas", Uses: "env:list --include-sensitive, env:get", Examples: `reveal eas env:list --environment production --include-sensitive`},
	{Names: "fly", Uses: "redis status", Examples: `reveal fly redis status shop-edge`},
	{Names: "aptible", Uses: "db:url"},
	{
		Names: "aptible", Uses: "config ., config:get", Variable: true,
		Examples: `
		reveal aptible config:get DATABASE_URL --app acme-shop-live
		read aptible config:get LOG_LEVEL --app acme-shop-live`,
	},
	{Names: "koyeb", Uses: "secrets|secret|sec reveal|show", Examples: `reveal koyeb sec show db --app acme-shop-live`},
	{Names: "azd", Uses: "env get-values|get-value", Variable: true, Examples: `reveal azd env get-values -e prod`},
	{Names: "func", Uses: "azure --show-keys"},
	{
		Names: "platform", Uses: "*relationships|rel", When: asksForSecretProperty,
		Examples: `
		reveal upsun relationships -e main -P database.0.password
		read upsun relationships -e main -P database.0.host`,
	},
	{Names: "terminus", Uses: "connection:info", Examples: `reveal terminus connection:info shop.live`},
	{
		Names: "wp", Uses: "config get|list", Variable: true,
		Examples: `
		reveal wp @production config get DB_PASSWORD
		read wp @production config get WP_DEBUG`,
	},
	{Names: "drush", Uses: "sql:connect|sql-connect, --show-passwords", Examples: `reveal drush @prod sql:connect`},
	{
		Names: "doctl neonctl turso", Uses: "connection-string|cs, databases connection, databases user get|list, db tokens create", Of: namedInStore,
		Examples: `reveal neonctl connection-string production`,
	},
	{
		Names: "talosctl", Uses: "get mc|machineconfig|machineconfigs -o|--output",
		Examples: `reveal talosctl -n node1.prod.acme.internal get machineconfig -o yaml`,
	},
	{Names: "terraform", Uses: "state pull", Examples: `reveal TF_WORKSPACE=prod terraform state pull`},
	{
		Names: "terraform", Uses: "output", When: asksForSensitiveOutput,
		Examples: `
		reveal TF_WORKSPACE=prod terraform output -raw db_password
		read TF_WORKSPACE=prod terraform output -raw vpc_id`,
	},
	{
		Names: "pulumi esc", Uses: "--show-secrets", Of: namedInStore,
		Examples: `
		reveal pulumi config --show-secrets -s prod
		reveal esc env get acme/prod dbPassword --show-secrets
		elsewhere esc env get acme/prod dbPassword`,
	},
	{Names: "pulumi", Uses: "config get", Variable: true, Of: namedInStore, Examples: `reveal pulumi config get dbPassword -s prod`},
	{
		Names: "systemctl", Uses: "show, show-environment", When: showsServiceVariables,
		Examples: `
		reveal ssh shop-prod systemctl show shop -p Environment
		read ssh shop-prod systemctl show shop -p ActiveState`,
	},
	{Names: "pm2", Shows: processVariables, Uses: "env|jlist|prettylist", Examples: `reveal ssh shop-prod pm2 env 0`},
	{
		Names: "redis-cli", Uses: "CONFIG|config GET|get requirepass|masterauth",
		Examples: `reveal redis-cli -h cache.prod.acme.example config get requirepass`,
	},
	{
		Names: "curl wget http", Shows: response,
		Examples: `
		reveal curl -s -H "X-Vault-Token: $VAULT_TOKEN" https://vault.prod.acme.internal/v1/secret/data/shop
		reveal curl -s -o - https://vault.prod.acme.internal/v1/secret/data/shop
		read curl -s -o /tmp/shop.json https://vault.prod.acme.internal/v1/secret/data/shop
		reveal wget -qO- https://vault.prod.acme.internal/v1/secret/data/shop
		read wget https://vault.prod.acme.internal/v1/secret/data/shop
		read curl -s https://vault.prod.acme.internal/v1/sys/health`,
	},

	// Programs that print what they read, in ways that their own models do not follow.
	{
		Names: `less more bat batcat tac nl rev paste join column fold fmt pr expand strings od xxd hexdump diff colordiff delta difft comm
			zcat iconv jless fx gron xmllint dasel glow shuf look`,
		Except: "-q|--brief", Shows: filesOrInput,
		Examples: `
		reveal ssh shop-prod 'strings /proc/1/environ'
		read ssh shop-prod 'less /etc/nginx/nginx.conf'`,
	},
	{Names: "openssl", Uses: "base64|enc|rsa|pkey|ec", Except: "-out|-noout|-pubout|-e", Shows: filesOrInput},
	{Names: "git", Shows: shownByGit},
	{Names: "dd", Shows: copiedByDD},
	{
		Names: "aws gsutil gcloud rclone scp", When: printsRemoteSecretFile,
		Examples: `
		reveal aws s3 cp s3://acme-live-uploads/.env - --profile acme-live
		read aws s3 cp s3://acme-live-uploads/.env /tmp/env --profile acme-live
		read aws s3 cp s3://acme-live-uploads/notes.txt - --profile acme-live
		reveal gcloud storage cat gs://shop-config/.env --project acme-live-7731
		reveal scp shop-prod:/srv/shop/.env /dev/stdout`,
	},
	{Names: "jq", Uses: "env|$ENV|env.*|$ENV.*", Shows: engine.SecretVariables},
	{
		Names: "env printenv", Shows: variables,
		Examples: `
		reveal ssh shop-prod printenv
		reveal kubectl --context acme-prod exec web-0 -- printenv DATABASE_URL
		reveal doppler run -c prd -- env
		read ssh shop-prod 'env | cut -d= -f1 | sort'
		read kubectl --context acme-prod exec web-0 -- printenv NODE_ENV`,
	},
	{Names: "python node ruby php deno", Shows: printedByCode},
}
