package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync/atomic"

	"github.com/open-telemetry/opamp-go/client"
	"github.com/open-telemetry/opamp-go/client/types"
	"github.com/open-telemetry/opamp-go/protobufs"

	"github.com/otelkeeper/otelkeeper/internal/core/objects/bridge"
	"github.com/otelkeeper/otelkeeper/internal/logging"
)

// connect starts the client. It does not wait for the server.
func (a *agent) connect(ctx context.Context) error {
	endpoint, err := url.Parse(a.cfg.Endpoint)
	if err != nil {
		return errors.New("endpoint: must be a URL")
	}
	a.hideCredentials(endpoint)
	settings := startSettings(a.cfg, endpoint)
	settings.InstanceUid = types.InstanceUid(a.id)
	a.listen(ctx, &settings.Callbacks)
	a.client, settings.Callbacks.OnConnect = a.transport(ctx, endpoint)

	if a.cfg.Capabilities[bridge.ReportsHealth] {
		// The library wants a health before it starts.
		a.sendHealth(ctx, a.health(nil))
	}
	err = errors.Join(
		a.client.SetAgentDescription(describe(a.id, a.cfg)),
		a.client.SetCapabilities(new(capabilityMask(a.cfg.Capabilities))),
	)
	if err == nil {
		err = a.client.Start(ctx, settings)
	}
	if err != nil {
		return fmt.Errorf("start the OpAMP client: %s", a.secrets.clean(err.Error()))
	}
	return nil
}

func (a *agent) hideCredentials(endpoint *url.URL) {
	a.secrets.hideURL(endpoint)
	a.secrets.hideURL(a.cfg.Proxy.Address())
	for _, headers := range []map[string]string{a.cfg.Headers, a.cfg.Proxy.Headers} {
		for _, value := range headers {
			a.secrets.hide(value)
		}
	}
}

// transport returns the client for endpoint, and the callback that tells the loop when the
// server may have lost what it knew.
func (a *agent) transport(ctx context.Context, endpoint *url.URL) (c client.OpAMPClient, onConnect func(context.Context)) {
	log := libraryLog{log: logging.Slog(ctx), secrets: a.secrets}
	connected := func(n *news) { n.connected = true }
	if !polls(endpoint) {
		var pace pacer
		return client.NewWebSocket(log), func(ctx context.Context) {
			pace.wait(ctx)
			a.inbox.post(connected)
		}
	}
	// Here every answered request counts as a connection, and a refused one shows only in the log.
	var inTouch atomic.Bool
	log.onError = func() { inTouch.Store(false) }
	return client.NewHTTP(log), func(context.Context) {
		if !inTouch.Swap(true) {
			a.inbox.post(connected)
		}
	}
}

// listen sets the callbacks that deliver the server's messages. The library calls one only if its
// capability is on.
func (a *agent) listen(ctx context.Context, callbacks *types.Callbacks) {
	callbacks.OnMessage = func(_ context.Context, msg *types.MessageData) {
		a.inbox.post(func(n *news) {
			n.config = cmp.Or(msg.RemoteConfig, n.config)
			n.metrics = cmp.Or(msg.OwnMetricsConnSettings, n.metrics)
			n.identity = cmp.Or(msg.AgentIdentification, n.identity)
		})
	}
	callbacks.OnCommand = func(_ context.Context, command *protobufs.ServerToAgentCommand) error {
		if command.GetType() == protobufs.CommandType_CommandType_Restart {
			a.inbox.post(func(n *news) { n.restart = true })
		}
		return nil
	}
	callbacks.OnError = func(_ context.Context, response *protobufs.ServerErrorResponse) {
		a.warn(ctx, "report to the server", errors.New(response.GetErrorMessage()))
	}
	callbacks.GetEffectiveConfig = func(context.Context) (*protobufs.EffectiveConfig, error) {
		return a.effective.Load(), nil
	}
}
