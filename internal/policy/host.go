package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/rind/rind/agent"
)

// Fetch reads a page from Action.Host.
const Fetch agent.Effect = "fetch"

// fetchTool is the word by which a rule speaks of hosts.
const fetchTool = "web_fetch"

// gateHost asks once for each host, in every mode but trusted.
func (p *Policy) gateHost(call *agent.Call, name string) agent.Verdict {
	host, err := Host(name)
	if err != nil {
		return block(err.Error())
	}
	covers := func(r rule) bool { return r.names(call.Name) && r.coversHost(host) }
	if i := slices.IndexFunc(p.deny, covers); i >= 0 {
		return deniedBy(p.deny[i])
	}
	if p.Mode() == Trusted || slices.ContainsFunc(p.allowRules(call), covers) {
		return agent.Verdict{Ruling: agent.Allow}
	}
	grant := call.Name + "(" + host + ")"
	return agent.Verdict{
		Reason: "yes allows " + host + " for the rest of this conversation",
		Grants: []string{grant}, AskOnce: true, Needs: allowFlag(grant),
	}
}

func (r rule) coversHost(host string) bool {
	return r.pattern == "" || r.host != "" && wildcard(r.host, host)
}

// Host returns the one spelling of a host's name or address: ASCII, in lower
// case, with no trailing dot. A look-alike in another script shows as xn--.
func Host(name string) (string, error) {
	if address, err := netip.ParseAddr(name); err == nil && address.Zone() == "" {
		return address.Unmap().String(), nil
	}
	// Real hosts have underscores, and hyphens where the standard wants none.
	host, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(name)
	host = strings.TrimSuffix(host, ".")
	labels := strings.Split(host, ".")
	if err != nil || slices.Contains(labels, "") || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", fmt.Errorf("%q is not a host; write one such as docs.example.com, with no scheme, port or path", name)
	}
	// Some resolvers read 0x7f.1 as an address, which would get past a rule for that address.
	last := labels[len(labels)-1]
	if _, err := netip.ParseAddr(host); err != nil && (strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")) {
		return "", fmt.Errorf("%q is not a host; write an address as four decimal numbers", name)
	}
	return host, nil
}

// parseHostPattern takes a host, *.host for all that are under it, or * for any.
func parseHostPattern(pattern string) (string, error) {
	// Other agents write domain:example.com.
	pattern = strings.TrimPrefix(pattern, "domain:")
	if pattern == "*" {
		return pattern, nil
	}
	name, under := strings.CutPrefix(pattern, "*.")
	if strings.Contains(name, "*") {
		return "", errors.New("a * can only begin a host, as in *.example.com")
	}
	host, err := Host(strings.TrimSuffix(strings.TrimPrefix(name, "["), "]"))
	if under {
		host = "*." + host
	}
	return host, err
}
