package otelconf

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// unknown stands for a variable that has no default.
const unknown = "\x00"

// variable matches the collector's escape for a dollar, and its variables: ${NAME}, ${scheme:what}
// and ${env:NAME:-default}.
var variable = regexp.MustCompile(`\$\$|\$\{[^}]*\}`)

// assumeDefaults replaces each variable by its default, or by unknown.
func assumeDefaults(text string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if _, fallback, ok := strings.Cut(match[:len(match)-1], ":-"); ok {
			return fallback
		}
		return unknown
	})
}

// maskVariables replaces each variable by unknown, whether or not it has a default.
func maskVariables(text string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		return unknown
	})
}

func hasVariable(text string) bool { return strings.Contains(maskVariables(text), unknown) }

// scope says who can reach a listener.
type scope int

const (
	// onEvery address of the pod.
	onEvery scope = iota
	// onPodIP is a variable that, by its name, holds the pod's address.
	onPodIP
	// onVariable is any other variable.
	onVariable
	// onLoopback can be reached from inside the pod only.
	onLoopback
	// onNamedHost is a fixed name or address. It is more often another machine than the pod.
	onNamedHost
	// onSocket is a Unix socket.
	onSocket
)

// address is what can be told of an endpoint without the pod's environment.
type address struct {
	scope scope
	// host and port have their variables replaced by defaults or unknown.
	host, port string
	// portVaries is true if the environment can change the port.
	portVaries bool
	// isURL is true for an endpoint with a scheme, which is what clients have.
	isURL bool
}

var podIPVariable = regexp.MustCompile(`(?i)^\[?\$\{[^}]*POD_?IP(:-[^}]*)?\}\]?(:|$)`)

func parseAddress(endpoint string) address {
	if strings.HasPrefix(endpoint, "unix:") || strings.HasPrefix(endpoint, "/") {
		return address{scope: onSocket}
	}
	var a address
	a.host, a.port, a.isURL = splitEndpoint(assumeDefaults(endpoint))
	maskedHost, maskedPort, _ := splitEndpoint(maskVariables(endpoint))
	hostVaries := strings.Contains(maskedHost, unknown)
	a.portVaries = strings.Contains(maskedPort, unknown) || (hostVaries && maskedPort == "")
	ip, _ := netip.ParseAddr(a.host)
	switch {
	case podIPVariable.MatchString(endpoint):
		a.scope = onPodIP
	case hostVaries:
		a.scope = onVariable
	case a.host == "" || ip.IsUnspecified():
		a.scope = onEvery
	case strings.EqualFold(a.host, "localhost") || ip.IsLoopback():
		a.scope = onLoopback
	default:
		a.scope = onNamedHost
	}
	return a
}

func splitEndpoint(text string) (host, port string, isURL bool) {
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text, isURL = rest, true
	}
	text, _, _ = strings.Cut(text, "/")
	if inner, ok := strings.CutPrefix(text, "["); ok {
		host, port, _ = strings.Cut(inner, "]")
		return host, strings.TrimPrefix(port, ":"), isURL
	}
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		return text[:i], text[i+1:], isURL
	}
	if isDigits(text) {
		return "", text, isURL
	}
	return text, "", isURL
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// portNumber returns 0 for anything but a number from 1 to 65535.
func portNumber(text string) int32 {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int32(n)
}
