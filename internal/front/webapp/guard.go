package webapp

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// contentPolicy lets the page load nothing from elsewhere, so that text which
// slipped past the renderer could neither run nor send anything out.
const contentPolicy = "default-src 'self'; img-src 'self' blob: data:; media-src blob:; object-src 'none'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard turns away other sites' pages, and names that were pointed at this
// machine in order to pass for the same site.
func guard(host string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		switch origin := r.Header.Get("Origin"); {
		case !ownHost(r, host):
			refuse(w, http.StatusForbidden, "this server doesn't answer to that host name; use the link that rind serve printed")
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
			refuse(w, http.StatusForbidden, "pages of another origin can't use this server")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// ownHost ignores the port, which a tunnel may change.
func ownHost(r *http.Request, host string) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	if strings.EqualFold(name, "localhost") || name != "" && strings.EqualFold(name, host) {
		return true
	}
	ip, err := netip.ParseAddr(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (ip.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == ip)
}
