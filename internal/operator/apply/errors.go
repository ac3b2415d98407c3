package apply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/operator/index"
)

// The API server gives several of the errors in this file no reason of their own, so its text is
// all that there is to go by.

// ErrWaiting marks a state that passes by itself, and may last long enough to show in status.
var ErrWaiting = errors.New("waiting")

// nameTakenError says that an object of a name that we need belongs to someone else.
type nameTakenError struct {
	object *index.Record
	owner  string
}

func (e *nameTakenError) Error() string {
	return fmt.Sprintf("%s %s belongs to %s: give this resource another name, or delete that object",
		e.object.Kind.Kind, e.object.Name, e.owner)
}

// Transient reports whether err is one that a later pass will not meet, with nobody's help.
func Transient(err error) bool {
	race := apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err)
	namespaceGoing := apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
	apiGoing := apierrors.IsForbidden(err) && strings.Contains(err.Error(), "custom resource definition is terminating")
	apiGone := apierrors.IsMethodNotSupported(err) || meta.IsNoMatchError(err)
	return errors.Is(err, ErrWaiting) || race || namespaceGoing || apiGoing || apiGone
}

// Refusal returns status's reason for an error that lasts until someone changes something, or "".
func Refusal(err error) string {
	var taken *nameTakenError
	switch {
	case err == nil || Transient(err):
		return ""
	case errors.As(err, &taken):
		return "NameTaken"
	case apierrors.IsForbidden(err):
		return "Forbidden"
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err):
		return "Refused"
	case strings.Contains(err.Error(), "failed to create typed patch object"):
		// Server-side apply reports an object that breaks its schema as an internal error.
		return "Refused"
	}
	return ""
}

// NeedsNewStatefulSet reports whether err refuses a change to a field that a StatefulSet keeps for life.
func NeedsNewStatefulSet(err error) bool {
	var refusal apierrors.APIStatus
	if !apierrors.IsInvalid(err) || !errors.As(err, &refusal) {
		return false
	}
	details := refusal.Status().Details
	if details == nil || details.Kind != kube.KindStatefulSet {
		return false
	}
	return slices.ContainsFunc(details.Causes, func(cause metav1.StatusCause) bool {
		// Some releases of Kubernetes refuse the whole spec, and others name the field.
		wholeSpec := cause.Field == "spec" && cause.Type == metav1.CauseTypeForbidden
		return wholeSpec || strings.Contains(cause.Message, "field is immutable")
	})
}

// LiveRepeatsKey reports whether err says that the object in the cluster lists a key twice, such as
// a port. Before Kubernetes 1.29, nothing can be applied over such an object.
func LiveRepeatsKey(err error) bool {
	if err == nil {
		return false
	}
	text := err.Error()
	aboutLive := strings.Contains(text, "failed to create manager for existing fields") ||
		strings.Contains(text, "failed to create typed live object")
	return aboutLive && strings.Contains(text, "duplicate entries for key")
}
