package takeover

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/internal/cluster/upstream"
)

const (
	releaseNameAnnotation      = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	keepAnnotation             = "helm.sh/resource-policy"

	// maxRecord bounds a Helm record once it is unpacked. Packed, it is at most 1 MiB.
	maxRecord = 64 << 20
)

// release is a Helm release that holds upstream's Deployment or CRDs.
//
// Upstream's chart has the CRDs as ordinary templates, so uninstalling it deletes them, and every
// collector with them. Helm spares an object only if the manifest in its own record says so: an
// annotation on the live object does not count. So the record itself is changed.
type release struct {
	client.ObjectKey
	// unsafe are the revisions whose uninstall would delete a CRD, as they are stored now.
	unsafe []corev1.Secret
}

func (t *takeover) findReleases(ctx context.Context) error {
	var owned []client.Object
	if t.theirs != nil {
		owned = append(owned, t.theirs)
	}
	for _, name := range crdNames() {
		if crd := t.crds[name]; crd != nil {
			owned = append(owned, crd)
		}
	}
	var seen []client.ObjectKey
	if t.ours != nil {
		seen = append(seen, releaseOf(t.ours)) // Our chart keeps the CRDs by itself.
	}
	for _, object := range owned {
		if key := releaseOf(object); key.Name != "" && !slices.Contains(seen, key) {
			seen = append(seen, key)
			if err := t.findRelease(ctx, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func releaseOf(object client.Object) client.ObjectKey {
	annotations := object.GetAnnotations()
	return client.ObjectKey{Namespace: annotations[releaseNamespaceAnnotation], Name: annotations[releaseNameAnnotation]}
}

func (t *takeover) findRelease(ctx context.Context, key client.ObjectKey) error {
	var revisions corev1.SecretList
	ofRelease := client.MatchingLabels{"owner": "helm", "name": key.Name}
	if err := t.client.List(ctx, &revisions, client.InNamespace(key.Namespace), ofRelease); err != nil {
		return fmt.Errorf("list the records of Helm release %s: %w", key, err)
	}
	if len(revisions.Items) == 0 {
		t.warnf("Helm's record of release %s is not in a Secret of that namespace, so it cannot be made safe: "+
			"before uninstalling it, upgrade it with %s=keep in crds.annotations, or every collector is deleted", key, keepAnnotation)
		return nil
	}
	t.foundf("Helm release %s", key)
	found := release{ObjectKey: key}
	var holdsResources bool
	for _, revision := range revisions.Items {
		record, err := readRecord(revision.Data["release"])
		if err != nil {
			return fmt.Errorf("read Helm's record in Secret %s/%s: %w", key.Namespace, revision.Name, err)
		}
		if record.keepCRDs() {
			found.unsafe = append(found.unsafe, revision)
		}
		if revision.Labels["status"] != "superseded" && record.holdsResources() {
			holdsResources = true
		}
	}
	t.releases = append(t.releases, found)
	if holdsResources {
		t.warnf("Helm release %s holds collectors or Instrumentations too, which uninstalling it would delete", key)
		t.afterwardsf("Turn upstream off in the chart of release %s, and upgrade the release", key)
	} else {
		t.afterwardsf("Remove upstream with 'helm uninstall %s --namespace %s', which then keeps the CRDs", key.Name, key.Namespace)
	}
	return nil
}

func (t *takeover) planReleases() {
	for _, r := range t.releases {
		if len(r.unsafe) > 0 {
			t.step("helm", func(ctx context.Context) error { return t.protect(ctx, r) },
				"Mark the CRDs as kept in Helm's record of release %s, so that uninstalling it cannot delete the collectors", r.ObjectKey)
		}
	}
}

// protect changes every revision, as a rollback makes an old one current.
func (t *takeover) protect(ctx context.Context, r release) error {
	for _, revision := range r.unsafe {
		record, err := readRecord(revision.Data["release"])
		if err != nil {
			return err
		}
		record.keepCRDs()
		if revision.Data["release"], err = record.encode(); err != nil {
			return err
		}
		if err := t.client.Update(ctx, &revision); err != nil {
			return fmt.Errorf("update Secret %s/%s: %w", revision.Namespace, revision.Name, err)
		}
	}
	return nil
}

// record is a revision as Helm stores it: JSON, packed with gzip, in base64.
type record struct {
	fields map[string]json.RawMessage
	// documents are those of its manifest.
	documents []string
}

var documentStart = regexp.MustCompile(`(?m)^---[ \t]*\r?\n`)

func readRecord(stored []byte) (*record, error) {
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(stored)))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(unpacked, maxRecord+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxRecord {
		return nil, errors.New("it is larger than 64 MiB")
	}
	var r record
	var manifest string
	if err := errors.Join(json.Unmarshal(data, &r.fields), json.Unmarshal(r.fields["manifest"], &manifest)); err != nil {
		return nil, fmt.Errorf("it holds no manifest: %w", err)
	}
	r.documents = documentStart.Split(manifest, -1)
	return &r, nil
}

func (r *record) encode() (stored []byte, err error) {
	if r.fields["manifest"], err = json.Marshal(strings.Join(r.documents, "---\n")); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.NewEncoder(packer).Encode(r.fields), packer.Close()); err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes()), nil
}

// keepCRDs marks the CRDs of upstream's group, and reports whether any lacked the mark.
func (r *record) keepCRDs() (changed bool) {
	for i, document := range r.documents {
		crd := decodeDocument(document)
		ofOurKinds := crd.GetKind() == "CustomResourceDefinition" && strings.HasSuffix(crd.GetName(), "."+upstream.Group)
		if !ofOurKinds || crd.GetAnnotations()[keepAnnotation] == "keep" {
			continue
		}
		annotate(crd, keepAnnotation, "keep")
		text, err := yaml.Marshal(crd.Object)
		if err != nil {
			continue // What was decoded from YAML can be encoded again.
		}
		if source, _, _ := strings.Cut(document, "\n"); strings.HasPrefix(source, "# Source:") {
			text = slices.Concat([]byte(source+"\n"), text)
		}
		r.documents[i], changed = string(text), true
	}
	return changed
}

func (r *record) holdsResources() bool {
	return slices.ContainsFunc(r.documents, func(document string) bool {
		return strings.Contains(document, upstream.Group+"/v1") && decodeDocument(document).GroupVersionKind().Group == upstream.Group
	})
}

// decodeDocument returns an empty object for a document that holds none.
func decodeDocument(document string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if yaml.Unmarshal([]byte(document), object) != nil {
		return &unstructured.Unstructured{}
	}
	return object
}
