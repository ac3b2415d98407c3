package rollout

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

const hashedSet = `
spec:
  serviceName: s
  replicas: 1
  template:
    metadata: {annotations: {copied: "1", own: "1"}}
    spec:
      containers: [{name: c, image: "i:1"}]
      volumes: [{name: v, configMap: {name: m}}]
`

// The hash is stored in every pod template. If it changed between releases, an upgrade of the
// operator would replace every collector's pods.
const releasedHash = "446d445444dcf0f39a1e"

func TestTemplateHash(t *testing.T) {
	for name, c := range map[string]struct {
		edit, config string
		rolls        bool
	}{
		"nothing":             {edit: `{}`},
		"size":                {edit: `{spec: {replicas: 5}}`},
		"a copied annotation": {edit: `{spec: {template: {metadata: {annotations: {copied: "2"}}}}}`},
		"an empty member":     {edit: `{spec: {template: {spec: {securityContext: {}}}}}`},
		"a pod annotation":    {edit: `{spec: {template: {metadata: {annotations: {own: "2"}}}}}`, rolls: true},
		"the service name":    {edit: `{spec: {serviceName: t}}`, rolls: true},
		"a claim":             {edit: `{spec: {volumeClaimTemplates: [{metadata: {name: data}}]}}`, rolls: true},
		"the mounted config":  {edit: `{}`, config: "changed", rolls: true},
	} {
		t.Run(name, func(t *testing.T) {
			set := &appsv1.StatefulSet{}
			for _, text := range []string{hashedSet, c.edit} {
				if err := yaml.UnmarshalStrict([]byte(text), set); err != nil {
					t.Fatal(err)
				}
			}
			config := &corev1.ConfigMap{Data: map[string]string{"k": c.config}}
			config.Name = "m"
			rendered, err := NewRendered(set, objects.Plan{Inherited: []string{"copied"}, Objects: []kube.Object{config}}, "c")
			got := rendered.Hash
			if err != nil || (got != releasedHash) != c.rolls {
				t.Errorf("hash %s, released %s, should differ: %t; error %v", got, releasedHash, c.rolls, err)
			}
		})
	}
}
