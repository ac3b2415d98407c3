package bridge_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/open-telemetry/opamp-go/client"
	"github.com/open-telemetry/opamp-go/client/types"
	"github.com/open-telemetry/opamp-go/protobufs"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// startExtension reports as a collector's opamp extension does, and returns its ID.
func startExtension(t *testing.T, host string, settings types.StartSettings) (id string, stop func()) {
	t.Helper()
	var extension client.OpAMPClient = client.NewWebSocket(nil)
	if strings.HasPrefix(settings.OpAMPServerURL, "http") {
		extension = client.NewHTTP(nil)
	}
	settings.InstanceUid = types.InstanceUid(uuid.New())
	settings.Callbacks.GetEffectiveConfig = func(context.Context) (*protobufs.EffectiveConfig, error) {
		files := map[string]*protobufs.AgentConfigObject{"": {Body: []byte("running on " + host)}}
		return &protobufs.EffectiveConfig{ConfigMap: &protobufs.AgentConfigMap{ConfigMap: files}}, nil
	}
	name := &protobufs.KeyValue{Key: "host.name", Value: &protobufs.AnyValue{Value: &protobufs.AnyValue_StringValue{StringValue: host}}}
	testenv.Must(t, errors.Join(
		extension.SetAgentDescription(&protobufs.AgentDescription{NonIdentifyingAttributes: []*protobufs.KeyValue{name}}),
		extension.SetHealth(&protobufs.ComponentHealth{LastError: "queue is full"}),
		extension.SetCapabilities(new(protobufs.AgentCapabilities_AgentCapabilities_ReportsHealth|protobufs.AgentCapabilities_AgentCapabilities_ReportsEffectiveConfig)),
		extension.Start(t.Context(), settings),
	))
	stop = sync.OnceFunc(func() { _ = extension.Stop(context.WithoutCancel(t.Context())) })
	t.Cleanup(stop)
	return uuid.UUID(settings.InstanceUid).String(), stop
}

func TestCollectorsReportThroughTheBridge(t *testing.T) {
	t.Parallel()
	server, s := managingSite(t, "")
	env.Apply(t, s.ns, s.collector("a"))
	setStatus(t, s.pod(t, s.ns+"-pod", collector.SelectorLabels(s.get(t, "a"))), corev1.ConditionTrue)
	s.start(t)
	address := s.awaitLog(t, ` listenAddr=(\S+)`) + "/v1/opamp"

	inPod, stop := startExtension(t, s.ns+"-pod", types.StartSettings{OpAMPServerURL: "ws://" + address})
	outside, _ := startExtension(t, "a-machine", types.StartSettings{OpAMPServerURL: "http://" + address})
	awaitFile(t, server, inPod, "running on "+s.ns)
	awaitFile(t, server, outside, "running on a-machine")
	awaitHealth(t, server, false, "queue is full", s.key("a"), s.key(s.ns+"-pod"), inPod)
	awaitHealth(t, server, false, "queue is full", outside)

	stop()
	server.awaitState(t, func(state *protobufs.AgentToServer) error {
		if files := state.GetEffectiveConfig().GetConfigMap().GetConfigMap(); files[inPod] != nil || files[outside] == nil {
			return errors.New("want only the agent that still runs to be reported")
		}
		return nil
	})
}

func TestTheLocalServerOffersTLSAndAToken(t *testing.T) {
	t.Parallel()
	server, s := managingSite(t, "")
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	testenv.Must(t, err)
	folder := t.TempDir()
	for name, content := range map[string][]byte{"CERT": certificate, "KEY": key, "TOKEN": []byte("right\n")} {
		testenv.Must(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
		s.variables["OTELKEEPER_BRIDGE_LISTEN_"+name+"_FILE"] = filepath.Join(folder, name)
	}
	s.start(t)
	address := s.awaitLog(t, ` listenAddr=(\S+)`) + "/v1/opamp"
	trust := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	trust.RootCAs.AppendCertsFromPEM(certificate)

	wantStatus := func(authorization string, want int) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://"+address, nil)
		testenv.Must(t, err)
		request.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/x-protobuf"}}
		response, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}}).Do(request)
		testenv.Must(t, err)
		defer response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%q got status %d, want %d", authorization, response.StatusCode, want)
		}
	}
	wantStatus("", http.StatusUnauthorized)
	wantStatus("Bearer wrong", http.StatusUnauthorized)
	id, _ := startExtension(t, "trusted", types.StartSettings{OpAMPServerURL: "wss://" + address, TLSConfig: trust, Header: http.Header{"Authorization": {"Bearer right"}}})
	awaitFile(t, server, id, "running on trusted")

	testenv.Must(t, os.WriteFile(filepath.Join(folder, "TOKEN"), []byte("renewed"), 0o600))
	wantStatus("Bearer right", http.StatusUnauthorized)
	wantStatus("Bearer renewed", http.StatusOK)
}
