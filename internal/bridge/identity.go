package bridge

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/open-telemetry/opamp-go/protobufs"
	"k8s.io/client-go/rest"

	"github.com/otelkeeper/otelkeeper/internal/bridge/config"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

// instanceID returns the ID by which the server knows this bridge. It must outlast the pod, and
// differ between clusters that were given the same manifest. The ServiceAccount's UID does both,
// and can be read from the token with no right at all.
func instanceID(cfg config.Config, cluster *rest.Config) uuid.UUID {
	if id, err := uuid.Parse(cfg.InstanceID); err == nil {
		return id
	}
	scope := accountUID(cluster.BearerToken)
	if scope == "" {
		scope = cluster.Host
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("https://otelkeeper.dev/bridge/"+scope+"/"+cfg.Namespace+"/"+cfg.Name))
}

// accountUID returns the UID in a ServiceAccount's token, or "" for any other token.
func accountUID(token string) string {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return ""
	}
	var claims struct {
		Kubernetes struct {
			Account struct {
				UID string `json:"uid"`
			} `json:"serviceaccount"`
		} `json:"kubernetes.io"`
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return ""
	}
	return claims.Kubernetes.Account.UID
}

// identifying returns the attributes that name the bridge, to the server and on its metrics.
func identifying(id uuid.UUID) map[string]string {
	return map[string]string{
		// Servers tell a bridge from a collector by this name.
		"service.name":        "io.opentelemetry.operator-opamp-bridge",
		"service.instance.id": id.String(),
		"service.version":     version.Version,
	}
}

func describe(id uuid.UUID, cfg config.Config) *protobufs.AgentDescription {
	others := map[string]string{"os.family": runtime.GOOS, "opentelemetry.io/opamp.bridge.mode": config.OperatorMode}
	if host, err := os.Hostname(); err == nil {
		others["host.name"] = host
	}
	maps.Copy(others, cfg.Description.NonIdentifyingAttributes)
	return &protobufs.AgentDescription{IdentifyingAttributes: keyValues(identifying(id)), NonIdentifyingAttributes: keyValues(others)}
}

func keyValues(attributes map[string]string) []*protobufs.KeyValue {
	var list []*protobufs.KeyValue
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		value := &protobufs.AnyValue_StringValue{StringValue: attributes[key]}
		list = append(list, &protobufs.KeyValue{Key: key, Value: &protobufs.AnyValue{Value: value}})
	}
	return list
}
