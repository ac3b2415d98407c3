package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotate sets an annotation, or removes it if value is empty. It leaves the old map alone,
// which a builder may have shared among objects.
func Annotate(object metav1.Object, key, value string) {
	annotations := map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	annotations[key] = value
	if value == "" {
		delete(annotations, key)
	}
	object.SetAnnotations(annotations)
}

// Digest hashes an unstructured object, for an annotation. Clusters hold these hashes: another
// result would make the next upgrade rewrite every child and replace every collector's pods.
func Digest(content map[string]any) (string, error) {
	sum := sha256.New()
	if err := json.NewEncoder(sum).Encode(content); err != nil {
		return "", fmt.Errorf("hash an object: %w", err)
	}
	return hex.EncodeToString(sum.Sum(nil)[:10]), nil
}
