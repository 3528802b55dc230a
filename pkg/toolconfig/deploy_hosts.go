package toolconfig

import (
	"regexp"
	"strings"
)

// CapistranoServers gives the [user@]host of each server and role in a file of Capistrano, and the :domain of one of Mina.
func CapistranoServers(text string) (servers []string) {
	pattern := regexp.MustCompile(`(?m)^\s*(?:(?:server\s*\(?|set\s*\(?:domain,)\s*["']([^"']+)|role\s*\(?:\w+,\s*(?:%w[\[{(]|\[|["'])([^\]})\n]+))`)
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		for server := range strings.FieldsFuncSeq(match[1]+match[2], func(r rune) bool { return strings.ContainsRune(`"', `, r) }) {
			if destination, _, _ := strings.Cut(server, ":"); match[1] != "" || strings.ContainsAny(destination, ".@-") {
				servers = append(servers, destination)
			}
		}
	}
	return servers
}

// DeployerHost is a machine of PHP's Deployer. It goes by an alias, which is its address unless it sets one.
type DeployerHost struct{ Alias, Address, Stage string }

// DeployerHosts gives the machines of a deploy.php or deploy.yaml. A name may come from the environment.
func DeployerHosts(file, text string, getenv Getenv) (hosts []DeployerHost) {
	if !strings.HasSuffix(file, ".php") {
		for alias, host := range ParseDocument(file, text).Get("hosts").Entries() {
			hosts = append(hosts, DeployerHost{alias, host.Get("hostname").Text(), host.Get("labels", "stage").Text() + host.Get("stage").Text()})
		}
		return hosts
	}
	const value = `\s*(["'][^"']+|\$\w+(?:\[["']\w+)?|(?:get)?env\(\s*["']\w+)`
	setting := func(pattern, in string) string {
		if match := regexp.MustCompile(pattern + value).FindStringSubmatch(in); match != nil {
			return phpValue(match[1], text, getenv)
		}
		return ""
	}
	for _, host := range regexp.MustCompile(`\bhost\([^;]*`).FindAllString(text, -1) {
		hosts = append(hosts, DeployerHost{
			setting(`^host\(`, host), setting(`(?i)hostname(?:["']\s*,|\()`, host), setting(`stage(?:["']\s*=>|\()`, host),
		})
	}
	return hosts
}

// phpValue gives what the start of a string, a look-up in the environment, or a variable that is set to either stands for.
func phpValue(start, file string, getenv Getenv) string {
	if !strings.ContainsAny(start, `"'`) {
		assigned := regexp.MustCompile(regexp.QuoteMeta(start) + `\s*=\s*([^;"']*["'][^"']+)`).FindStringSubmatch(file)
		if assigned == nil {
			return ""
		}
		start = assigned[1]
	}
	quote := strings.IndexAny(start, `"'`)
	if quote == 0 {
		return start[1:]
	}
	return getenv(start[quote+1:])
}
