package objects_test

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

func keyOf(object kube.Object) string {
	return object.GetObjectKind().GroupVersionKind().Kind + "/" + object.GetName()
}

func templateOf(plan objects.Plan) *corev1.PodTemplateSpec {
	for _, object := range plan.Objects {
		switch workload := object.(type) {
		case *appsv1.Deployment:
			return &workload.Spec.Template
		case *appsv1.DaemonSet:
			return &workload.Spec.Template
		case *appsv1.StatefulSet:
			return &workload.Spec.Template
		}
	}
	return nil
}

func configOf(plan objects.Plan) string {
	for _, object := range plan.Objects {
		if configMap, ok := object.(*corev1.ConfigMap); ok {
			for _, file := range configMap.Data {
				return file
			}
		}
	}
	return ""
}
