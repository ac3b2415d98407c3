package settings

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
	"github.com/otelkeeper/otelkeeper/internal/logging"
)

func setText(target *string) func(string) error {
	return func(value string) error { *target = value; return nil }
}

func setChecked(target *string, check func(string) error) func(string) error {
	return func(value string) error { *target = value; return check(value) }
}

func addChecked(target *[]string, check func(string) error) func(string) error {
	return func(value string) error {
		if !slices.Contains(*target, value) {
			*target = append(*target, value)
		}
		return check(value)
	}
}

func parseBool(value string) (bool, error) {
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, errors.New("want true or false")
	}
	return on, nil
}

func setBool(target *bool) func(string) error {
	return func(value string) (err error) { *target, err = parseBool(value); return err }
}

func setLanguage(disabled map[string]bool, language string) func(string) error {
	return func(value string) error {
		on, err := parseBool(value)
		if disabled[language] = true; on {
			delete(disabled, language)
		}
		return err
	}
}

func setInt(target *int, least, most int) func(string) error {
	return func(value string) (err error) {
		if *target, err = strconv.Atoi(value); err != nil || *target < least || *target > most {
			return fmt.Errorf("want a number from %d to %d", least, most)
		}
		return nil
	}
}

func setDuration(target *time.Duration) func(string) error {
	return func(value string) (err error) {
		if *target, err = time.ParseDuration(value); err != nil || *target < 0 {
			return errors.New("want a duration such as 5s")
		}
		return nil
	}
}

func setBytes(target *int64) func(string) error {
	return func(value string) error {
		// The pattern keeps out exponents, which can take for ever to parse.
		if !regexp.MustCompile(`^[0-9]{1,18}([kMGT]|[KMGT]i)?$`).MatchString(value) {
			return errors.New("want a size such as 128Mi")
		}
		size, err := resource.ParseQuantity(value)
		*target = size.Value()
		return err
	}
}

func setChoice[T any](target *T, choices map[string]T) func(string) error {
	return func(value string) error {
		chosen, ok := choices[value]
		if !ok {
			return fmt.Errorf("want one of %s", strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
		}
		*target = chosen
		return nil
	}
}

func addPattern(target *[]*regexp.Regexp) func(string) error {
	return func(value string) error {
		pattern, err := regexp.Compile(value)
		if err == nil {
			*target = append(*target, pattern)
		}
		return err
	}
}

func tlsVersions() map[string]uint16 {
	return map[string]uint16{
		"VersionTLS10": tls.VersionTLS10, "VersionTLS11": tls.VersionTLS11, "VersionTLS12": tls.VersionTLS12, "VersionTLS13": tls.VersionTLS13,
	}
}

func addCipherSuite(target *[]uint16) func(string) error {
	return func(value string) error {
		for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
			if suite.Name == value {
				*target = append(*target, suite.ID)
				return nil
			}
		}
		return errors.New("want the IANA name of a cipher suite, such as TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256")
	}
}

func setLevel(target *slog.Level) func(string) error {
	return func(value string) error {
		if verbosity, err := strconv.Atoi(value); err == nil && verbosity > 0 {
			*target = slog.Level(-verbosity)
			return nil
		}
		// Debug is logr's first verbosity. At slog's own debug level, client-go logs every request.
		levels := map[string]slog.Level{"debug": -1, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError, "panic": slog.LevelError}
		return setChoice(target, levels)(strings.ToLower(value))
	}
}

func setDevelopment(log *logging.Options) func(string) error {
	return func(value string) (err error) {
		if log.Console, err = parseBool(value); log.Console {
			return setLevel(&log.Level)("debug")
		}
		return err
	}
}

func setTimeEncoding(target *string) func(string) error {
	names := map[string]string{}
	for name := range logging.TimeEncodings() {
		names[name] = name
	}
	return setChoice(target, names)
}

// setOperatorImage names the allocator and bridge images after the operator's. A digest is of the
// operator's alone, so only the tag carries over.
func setOperatorImage(set *images.Set) func(string) error {
	return func(value string) error {
		repository, _, _ := strings.Cut(value, "@")
		var tag string
		if colon := strings.LastIndex(repository, ":"); colon > strings.LastIndex(repository, "/") {
			repository, tag = repository[:colon], repository[colon+1:]
		}
		tag = cmp.Or(tag, version.Version)
		set.Allocator, set.Bridge = repository+"-allocator:"+tag, repository+"-bridge:"+tag
		return checkImage(value)
	}
}

func setInstrumentation(target **v1alpha1.InstrumentationSpec) func(string) error {
	return func(value string) error {
		var instrumentation v1alpha1.Instrumentation
		if err := yaml.Unmarshal([]byte(value), &instrumentation); err != nil {
			return fmt.Errorf("want an Instrumentation with a spec: %w", err)
		}
		if reason := instrumentation.Spec.DecodeError; reason != "" {
			return fmt.Errorf("spec: %s", reason)
		}
		*target = &instrumentation.Spec
		return nil
	}
}

const fallbackGate = "operator.targetallocator.fallbackstrategy"

func splitGate(value string) (name string, on bool) {
	name, off := strings.CutPrefix(strings.TrimPrefix(value, "+"), "-")
	return name, !off
}

func setGate(settings *objects.Settings) func(string) error {
	return func(value string) error {
		name, on := splitGate(value)
		if !regexp.MustCompile(`^[a-zA-Z0-9.]+$`).MatchString(name) {
			return errors.New("want a gate's name, with - before it to turn it off")
		}
		if name == fallbackGate {
			settings.AllocatorFallback = on
		}
		return nil
	}
}

func gateWithoutEffect(value string) string {
	switch name, on := splitGate(value); {
	case name == fallbackGate:
		return ""
	case name == "operator.golang.flags", name == "operator.collector.usedefaulttelemetryshape":
		if on {
			return ""
		}
		return "it is always on"
	case name == "operand.networkpolicy":
		return "a resource gets a NetworkPolicy when its networkPolicy.enabled is true"
	case !on:
		return ""
	case name == "operator.networkpolicy":
		return "the operator makes no NetworkPolicy for itself"
	default:
		return "there is no such gate here"
	}
}

func problem(messages []string) error {
	if len(messages) == 0 {
		return nil
	}
	return errors.New(messages[0])
}

func checkName(value string) error { return problem(validation.IsDNS1123Subdomain(value)) }

func checkNamespace(value string) error { return problem(validation.IsDNS1123Label(value)) }

func checkConfigMapKey(value string) error { return problem(validation.IsConfigMapKey(value)) }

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
	class, name, _ := strings.Cut(value, ".")
	if name == "" || !slices.Contains([]string{"receiver", "processor", "exporter", "connector", "extension"}, class) {
		return errors.New("want a class and a type, such as receiver.kafka")
	}
	return nil
}

func checkAddress(value string) error {
	if value == "0" {
		return nil
	}
	_, port, err := net.SplitHostPort(value)
	if err != nil || setInt(new(int), 0, 65535)(port) != nil {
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
