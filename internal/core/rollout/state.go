package rollout

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// StateAnnotation on a workload holds its State as JSON. It is written in the same request as the
// template that it describes, so the two agree wherever the operator is stopped.
const StateAnnotation = "otelkeeper.dev/rollout"

const (
	// maxPacked leaves room among the 256 KiB that an object's annotations may hold.
	maxPacked = 128 << 10
	// maxUnpacked bounds what a forged annotation can make us allocate.
	maxUnpacked = 4 << 20
)

// Hold is a reason to run the last good template and not the rendered one.
type Hold string

// The holds.
const (
	// Adopted keeps the template that another operator wrote, until its inputs change.
	Adopted Hold = "Adopted"
	// RolledBack keeps the last good template because the rendered one failed.
	RolledBack Hold = "RolledBack"
)

// State is what a workload must remember. It is zero once a rollout has settled.
// Releases store it in clusters: add fields, and never rename one.
type State struct {
	// Hash is that of the rendered template which this state is about.
	Hash string `json:"hash,omitempty"`
	Hold Hold   `json:"hold,omitempty"`
	// Failure and Attempts describe the rollbacks of that template; RetryAt is the next try.
	Failure  string    `json:"failure,omitempty"`
	Attempts int       `json:"attempts,omitempty"`
	RetryAt  time.Time `json:"retryAt,omitzero"`
	// YieldedReplicas is the size that the resource asked for when an outside autoscaler took over.
	YieldedReplicas *int32 `json:"yieldedReplicas,omitempty"`
	// LastGoodHash identifies the template in LastGood, which is a packed Snapshot.
	LastGoodHash string `json:"lastGoodHash,omitempty"`
	LastGood     string `json:"lastGood,omitempty"`
}

// ParseState reads an annotation. One that cannot be read counts as settled, which at worst loses
// the way back from the rollout under way.
func ParseState(annotation string) State {
	var s State
	if annotation == "" || json.Unmarshal([]byte(annotation), &s) != nil {
		return State{}
	}
	return s
}

// Annotation returns the text to store, which is empty for a zero State.
func (s State) Annotation() string {
	if s == (State{}) {
		return ""
	}
	text, _ := json.Marshal(s) // RetryAt was read from JSON or from the clock.
	return string(text)
}

// Guarding reports whether pods of the last good template may be running beside, or in place of,
// those of a different spec, so that what they need must stay.
func (s State) Guarding() bool {
	return s.LastGood != "" && s.Hold != Adopted
}

// Snapshot is a pod template with the config that would otherwise be lost.
type Snapshot struct {
	Template corev1.PodTemplateSpec `json:"template"`
	// ConfigMaps holds the data of those that the template mounts and a later spec overwrites.
	ConfigMaps map[string]map[string]string `json:"configMaps,omitempty"`
	// Set is nil unless the workload is a StatefulSet.
	Set *SetSnapshot `json:"set,omitempty"`
}

// SetSnapshot is what a StatefulSet adds to its pods.
type SetSnapshot struct {
	ServiceName string                         `json:"serviceName,omitempty"`
	Claims      []corev1.PersistentVolumeClaim `json:"claims,omitempty"`
}

// ErrTooLarge means that a snapshot does not fit in an annotation.
var ErrTooLarge = errors.New("the pod template and its config exceed 128 KiB when compressed")

// Pack returns the snapshot as base64 of gzip of JSON.
func (s Snapshot) Pack() (string, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zip).Encode(s), zip.Close()); err != nil {
		return "", fmt.Errorf("pack the last good template: %w", err)
	}
	if base64.StdEncoding.EncodedLen(packed.Len()) > maxPacked {
		return "", ErrTooLarge
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes()), nil
}

// Unpack reverses Pack.
func Unpack(packed string) (Snapshot, error) {
	var s Snapshot
	zip, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewBufferString(packed)))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(zip, maxUnpacked)).Decode(&s)
	}
	if err != nil {
		return Snapshot{}, fmt.Errorf("unpack the last good template: %w", err)
	}
	return s, nil
}
