package restart

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CheckOptIn says why a workload may not be touched at all, from its metadata and its namespace's.
// The workload's annotation wins over the namespace's, and that over the operator's setting.
func CheckOptIn(workload, namespace metav1.Object, s Settings) Status {
	// Any owner counts, since not every operator marks its reference as the controller's.
	if owners := workload.GetOwnerReferences(); len(owners) > 0 {
		owner := cmp.Or(metav1.GetControllerOfNoCopy(workload), &owners[0])
		return statusf(ReasonOtherController, "%s %s controls it: restart it through that.", owner.Kind, owner.Name)
	}
	value, place := workload.GetAnnotations()[AnnotationRestart], "workload"
	if value == "" {
		value, place = namespace.GetAnnotations()[AnnotationRestart], "namespace"
	}
	switch {
	case value == "auto", value == "" && s.Auto:
		return Status{}
	case value == "":
		// Most workloads get this answer, and a constant is stored once for them all.
		const advice = "Restart it yourself, or annotate it or its namespace with " + AnnotationRestart + "=auto."
		return Status{Reason: ReasonNotOptedIn, Message: advice}
	case value == "never":
		return statusf(ReasonOptedOut, "The %s has the annotation %s=never: restart it yourself.", place, AnnotationRestart)
	default:
		return statusf(ReasonOptedOut, "The %s's annotation %s is %.40q, which counts as never: set it to auto or never.",
			place, AnnotationRestart, value)
	}
}
