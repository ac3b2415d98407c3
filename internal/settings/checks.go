package settings

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

func firstError(messages []string) error {
	if len(messages) == 0 {
		return nil
	}
	return errors.New(messages[0])
}

func checkName(value string) error { return firstError(validation.IsDNS1123Subdomain(value)) }

func checkNamespace(value string) error { return firstError(validation.IsDNS1123Label(value)) }

func checkConfigMapKey(value string) error { return firstError(validation.IsConfigMapKey(value)) }

func checkNamespaceOrAll(value string) error {
	if value == "*" {
		return nil
	}
	return checkNamespace(value)
}

func checkReference(value string) error {
	namespace, name, _ := strings.Cut(value, "/")
	if checkNamespace(namespace) != nil || checkName(name) != nil {
		return errors.New("want NAMESPACE/NAME")
	}
	return nil
}

func checkImage(value string) error {
	if strings.ContainsAny(value, " \t\r\n\"'") || strings.Contains(value, "://") || strings.HasSuffix(value, ":") {
		return errors.New("want an image reference, such as registry.example/collector:1.0")
	}
	return nil
}

func checkComponent(value string) error {
	kind, name, _ := strings.Cut(value, ".")
	if name == "" || !slices.Contains(otelconf.Kinds(), otelconf.Kind(kind)) {
		return errors.New("want a class and a type, such as receiver.kafka")
	}
	return nil
}

func checkAddress(value string) error {
	if value == "0" {
		return nil
	}
	_, port, err := net.SplitHostPort(value)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return errors.New("want HOST:PORT or :PORT")
	}
	return nil
}

func checkURL(value string) error {
	address, err := url.Parse(value)
	if err != nil || address.Hostname() == "" || strings.TrimSuffix(value, "/") != "https://"+address.Host {
		return errors.New("want https://HOST:PORT")
	}
	return nil
}
