package index

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

// OwnerAnnotation holds a cluster-scoped child's collector as namespace/name/UID. An owner reference
// cannot lead from a cluster-scoped object into a namespace.
const OwnerAnnotation = "otelkeeper.dev/owner"

// Owner names the resource that a child belongs to.
type Owner struct {
	Kind string
	types.NamespacedName
}

func (o Owner) String() string { return o.Kind + " " + o.NamespacedName.String() }

func (r *Record) setOwner(object metav1.Object) {
	if ref := metav1.GetControllerOfNoCopy(object); ref != nil {
		r.Owner = Owner{ref.Kind, types.NamespacedName{Namespace: r.Namespace, Name: ref.Name}}
		r.OwnerUID = ref.UID
		return
	}
	if !r.Kind.ClusterScoped {
		return
	}
	if parts := strings.Split(object.GetAnnotations()[OwnerAnnotation], "/"); len(parts) == 3 {
		r.Owner = Owner{kube.KindCollector, types.NamespacedName{Namespace: parts[0], Name: parts[1]}}
		r.OwnerUID = types.UID(parts[2])
		return
	}

	// Upstream marks its roles with the instance label alone, as namespace.name. A value near the
	// limit may have been shortened, and would then name a collector that seems to be gone.
	instance := object.GetLabels()[objects.LabelInstance]
	namespace, name, found := strings.Cut(instance, ".")
	whole := len(instance) < validation.LabelValueMaxLength-2
	if r.FromUpstream && found && whole {
		r.Owner = Owner{kube.KindCollector, types.NamespacedName{Namespace: namespace, Name: name}}
	}
}
