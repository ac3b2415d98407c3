package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/open-telemetry/opamp-go/protobufs"
	"google.golang.org/protobuf/proto"

	"github.com/otelkeeper/otelkeeper/internal/bridge/fleet"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
)

// maxErrorSize bounds the reasons that go back for one config.
const maxErrorSize = 64 << 10

var errNoConfigMap = errors.New("the message holds no config map, so nothing was changed: send an empty map to withdraw every collector")

// remoteConfig is the last config that the server sent, and what became of it.
type remoteConfig struct {
	message *protobufs.AgentRemoteConfig
	// rollout is nil if the message cannot be used at all.
	rollout *fleet.Rollout
	err     error
}

func newRemoteConfig(f *fleet.Fleet, message *protobufs.AgentRemoteConfig) *remoteConfig {
	if message.GetConfig() == nil {
		return &remoteConfig{message: message, err: errNoConfigMap}
	}
	entries := map[string][]byte{}
	for key, file := range message.GetConfig().GetConfigMap() {
		entries[key] = file.GetBody()
	}
	return &remoteConfig{message: message, rollout: f.Prepare(entries)}
}

// repeats reports whether message is this config again. It compares the content too, as some
// servers send no hash.
func (c *remoteConfig) repeats(message *protobufs.AgentRemoteConfig) bool {
	return c != nil && proto.Equal(c.message, message)
}

func (c *remoteConfig) advance(ctx context.Context) {
	if c.rollout != nil {
		c.err = c.rollout.Advance(ctx)
	}
}

// outcome returns the status to report. A collector that was stored but that the operator cannot
// run is a failure too: the server should not believe in a config that was rolled back.
func (c *remoteConfig) outcome(collectors []fleet.Collector) *protobufs.RemoteConfigStatus {
	problems := []error{c.err}
	for _, col := range collectors {
		if c.rollout != nil && c.rollout.Includes(col.Key) && col.Stalled != "" {
			problems = append(problems, fmt.Errorf("%q: %s", col.Key, col.Stalled))
		}
	}
	err := errors.Join(problems...)
	if err == nil {
		return c.status(protobufs.RemoteConfigStatuses_RemoteConfigStatuses_APPLIED)
	}
	status := c.status(protobufs.RemoteConfigStatuses_RemoteConfigStatuses_FAILED)
	// A message with text that is not UTF-8 could not be encoded, and would be lost whole.
	text := strings.ToValidUTF8(err.Error(), "?")
	status.ErrorMessage = finding.Clip(text, maxErrorSize-len(finding.Ellipsis))
	return status
}

func (c *remoteConfig) status(state protobufs.RemoteConfigStatuses) *protobufs.RemoteConfigStatus {
	// The library refuses a nil hash.
	return &protobufs.RemoteConfigStatus{LastRemoteConfigHash: append([]byte{}, c.message.GetConfigHash()...), Status: state}
}
