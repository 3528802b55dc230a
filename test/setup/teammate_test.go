package setup

import (
	"testing"

	"relaybay/internal/testkit"
)

func TestTheMapHoldsOnATeammatesMachine(t *testing.T) {
	t.Parallel()
	const origin = "git@github.com:acme/shop.git"
	mine := testkit.New(t)
	mine.GitInit(".", origin)
	mine.Write("~/.kube/config", `
clusters:
- {name: a, cluster: {server: "https://A1.eks.example"}}
- {name: b, cluster: {server: "https://rancher.example/k8s/clusters/b"}}
- {name: c, cluster: {server: "https://192.0.2.7:6443"}}
contexts:
- {name: shop-prod, context: {cluster: a}}
- {name: shop-staging, context: {cluster: b}}
- {name: jobs-a, context: {cluster: c, namespace: shop-live}}
- {name: jobs-b, context: {cluster: c, namespace: shop-staging}}`)
	mine.Write("~/.aws/config", "[profile shop-prod]\nsso_account_id = 210987654321\n[profile shop-dev]\nsso_account_id = 310987654321")
	mine.Write("~/.ssh/config", "Host shop-prod\n HostName 192.0.2.1")
	mine.CLI("init", "--yes")

	hers := testkit.New(t)
	hers.GitInit(".", origin)
	hers.Write("relaybay.toml", mine.Read("relaybay.toml"))
	hers.Write("~/.kube/config", `
current-context: blue
clusters:
- {name: x, cluster: {server: "https://a1.eks.example:443/"}}
- {name: y, cluster: {server: "https://rancher.example/k8s/clusters/other"}}
- {name: z, cluster: {server: "https://192.0.2.7:6443"}}
contexts:
- {name: blue, context: {cluster: x}}
- {name: shop-staging, context: {cluster: x}}
- {name: green, context: {cluster: y}}
- {name: jobs, context: {cluster: z}}`)
	hers.Write("~/.aws/config", "[profile work]\nrole_arn = arn:aws:iam::210987654321:role/a\n[profile play]\nsso_account_id = 310987654321")
	hers.Write("~/.ssh/config", "Host box\n HostName 192.0.2.1")
	hers.CLI("init", "--yes")
	for _, call := range []string{
		"kubectl delete ns shop", "helm uninstall shop", "kubectl --context shop-staging delete ns shop",
		"kubectl --server https://a1.eks.example delete ns shop", "kubectl --context jobs -n shop-live delete job a",
		"aws --profile work s3 rb s3://uploads", "ssh box rm -rf /srv",
	} {
		wantAnswer(hers, "ask", call)
	}
	for _, call := range []string{
		"kubectl get pods", "kubectl --context green delete ns shop", "kubectl --context jobs -n shop-staging delete job a",
		"aws --profile play s3 rb s3://uploads",
	} {
		wantAnswer(hers, "silent", call)
	}
}
