package toolconfig

import (
	"cmp"
	"strings"
)

// AWSAccount gives the id of the account that a profile works in, where its settings say, or "".
// The name "" is the profile that the environment selects.
func AWSAccount(fs FS, getenv Getenv, profile string) string {
	settings := AWSProfile(fs, getenv, profile)
	return cmp.Or(AccountOfARN(settings["role_arn"]), settings["sso_account_id"], settings["granted_sso_account_id"],
		settings["aws_account_id"], AccountOfARN(settings["login_session"]), AccountOfARN(settings["mfa_serial"]))
}

// AccountOfARN gives the account in arn:partition:service:region:account:resource, or "".
func AccountOfARN(arn string) string {
	if fields := strings.SplitN(arn, ":", 6); len(fields) == 6 && fields[0] == "arn" {
		return fields[4]
	}
	return ""
}
