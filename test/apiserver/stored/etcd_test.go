package stored_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// etcd is the store behind an API server. Recordings go past the API server because it gives every
// new object a new UID, and the applied hash of a child covers the UID of its owner.
type etcd struct{ url string }

// keyValue is an entry as etcd's JSON gateway takes and returns it.
type keyValue struct {
	Key   []byte `json:"key"`
	Value []byte `json:"value"`
}

func startEtcd(t *testing.T) etcd {
	t.Helper()
	path, err := testenv.Server("etcd", t.TempDir())
	testenv.Must(t, err)
	server := &envtest.Etcd{Path: path, DataDir: t.TempDir(), StartTimeout: testenv.Deadline, StopTimeout: testenv.Deadline}
	testenv.Must(t, server.Start())
	t.Cleanup(func() { testenv.Must(t, server.Stop()) })
	return etcd{server.URL.String()}
}

// apiServerFlags make an API server keep its objects here, as JSON.
func (e etcd) apiServerFlags() map[string]string {
	return map[string]string{"etcd-servers": e.url, "storage-media-type": "application/json"}
}

func (e etcd) put(t *testing.T, key string, value []byte) {
	t.Helper()
	e.call(t, "put", keyValue{Key: []byte(key), Value: value}, &struct{}{})
}

// all returns everything that the API server has stored.
func (e etcd) all(t *testing.T) []keyValue {
	t.Helper()
	var response struct{ Kvs []keyValue }
	// "0" follows "/" in ASCII, so this range is every key with the prefix.
	e.call(t, "range", map[string][]byte{"key": []byte("/registry/"), "range_end": []byte("/registry0")}, &response)
	return response.Kvs
}

func (e etcd) call(t *testing.T, method string, request, response any) {
	t.Helper()
	body, err := json.Marshal(request)
	testenv.Must(t, err)
	answer, err := http.Post(e.url+"/v3/kv/"+method, "application/json", bytes.NewReader(body))
	testenv.Must(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		t.Fatalf("etcd answered a %s with %s", method, answer.Status)
	}
	testenv.Must(t, json.NewDecoder(answer.Body).Decode(response))
}
