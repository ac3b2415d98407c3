package installed

import (
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/otelkeeper/otelkeeper/deploy"
)

// CRDs returns the CRDs of this release.
func CRDs() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	objects, err := deploy.CRDs()
	if err != nil {
		return nil, err
	}
	crds := make([]*apiextensionsv1.CustomResourceDefinition, len(objects))
	for i, object := range objects {
		crds[i] = &apiextensionsv1.CustomResourceDefinition{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crds[i]); err != nil {
			return nil, fmt.Errorf("decode CRD %s: %w", object.GetName(), err)
		}
	}
	return crds, nil
}

// SameCRD reports whether a CRD in the cluster serves what ours does.
func SameCRD(live, ours *apiextensionsv1.CustomResourceDefinition) bool {
	return equality.Semantic.DeepEqual(live.Spec.Conversion, ours.Spec.Conversion) &&
		equality.Semantic.DeepEqual(live.Spec.Versions, ours.Spec.Versions)
}
