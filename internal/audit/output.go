package audit

import (
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/connection"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// maxAddressBytes is far above any connection string.
const maxAddressBytes = 2048

// secretInOutput looks in what the agent was shown for an address of live with its password, and gives live's name.
// That is proof whatever the call was, and whatever has become of the file that it came from.
func (r *replay) secretInOutput(call *client.PastCall) *reach.Name {
	if call.Outcome == client.Blocked {
		return nil
	}
	for rest := call.Output; ; {
		before, after, found := strings.Cut(rest, "://")
		if !found {
			return nil
		}
		authority := after[:min(len(after), maxAddressBytes)]
		if end := strings.IndexAny(authority, " \t\r\n\"'`\\<>"); end >= 0 {
			authority = authority[:end]
		}
		if strings.Contains(authority, "@") {
			scheme := before[len(strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz0123456789+")):]
			if name := r.liveWithPassword(scheme+"://"+authority, call.Action.Dir); name != nil {
				return name
			}
		}
		rest = after[len(authority):]
	}
}

func (r *replay) liveWithPassword(url, dir string) *reach.Name {
	address := connection.Parse(url)
	if !address.HasPassword {
		return nil
	}
	for _, written := range address.Hosts {
		names := reach.Narrow(reach.New(r.snap, dir).Host(policy.SplitAddress(written)), address.Database)
		// The scanner knows a password from a placeholder.
		if i := slices.IndexFunc(names, r.snap.IsLive); i >= 0 && guard.Scanner(r.snap, names[i].Project).Check("", url) != nil {
			return &names[i]
		}
	}
	return nil
}

// maxScannedBytes bounds the search of one call's output.
const maxScannedBytes = 64 << 10

// mayHoldSecret checks a verdict against what the agent was really shown. Some transcripts do not keep that.
func (r *replay) mayHoldSecret(output, project string) bool {
	return output == "" || len(output) > maxScannedBytes || guard.Scanner(r.snap, project).Mask(output) != output
}
