package web

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// dialLimit leaves time for a host's other addresses when one doesn't answer.
const dialLimit = 8 * time.Second

// A Network resolves names and dials addresses. A nil function is the system's.
type Network struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// Dial is only ever given a numeric address.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// dialChecked dials the very addresses that it checked, so a name can't change its answer in between.
func (n Network) dialChecked(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := n.addresses(ctx, host)
	if err != nil {
		return nil, err
	}
	if n.Dial == nil {
		n.Dial = (&net.Dialer{Timeout: dialLimit}).DialContext
	}
	var first error
	for _, address := range addresses {
		conn, err := n.Dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port))
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, fmt.Errorf("%w; check the port, and that the server is running", first)
}

// addresses returns at least one address that may be dialled for a host.
func (n Network) addresses(ctx context.Context, host string) ([]netip.Addr, error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, checkLiteral(host)
	}
	if isLocal(host) {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	if n.Resolve == nil {
		n.Resolve = net.DefaultResolver.LookupNetIP
	}
	addresses, err := n.Resolve(ctx, "ip", host)
	if err != nil || len(addresses) == 0 {
		return nil, fmt.Errorf("no address was found for %s; check its spelling, and the network", host)
	}
	if i := slices.IndexFunc(addresses, isPrivate); i >= 0 {
		return nil, errPrivate(fmt.Sprintf("%s resolves to %s, which", host, addresses[i].Unmap()))
	}
	return addresses, nil
}

// checkLiteral refuses a host that is written as a private address, unless that is loopback.
func checkLiteral(host string) error {
	if address, err := netip.ParseAddr(host); err == nil && isPrivate(address) && !address.IsLoopback() {
		return errPrivate(host)
	}
	return nil
}

func errPrivate(subject string) error {
	return fmt.Errorf("refused: %s is a private address; only public hosts and localhost can be fetched, so ask the user for the text",
		subject)
}

// isLocal reports whether a host says, to whoever reads it, that it is this machine.
func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// isPrivate reports whether an address is anything but a host on the public internet.
func isPrivate(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	// NAT64 and 6to4 addresses stand for the IPv4 address that they hold.
	switch bytes := address.As16(); {
	case within("64:ff9b::/96"):
		return isPrivate(netip.AddrFrom4([4]byte(bytes[12:])))
	case within("2002::/16"):
		return isPrivate(netip.AddrFrom4([4]byte(bytes[2:6])))
	}
	reserved := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "fec0::/10"}
	return !address.IsGlobalUnicast() || address.IsPrivate() || slices.ContainsFunc(reserved, within)
}
