package owned

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
)

// ErrRetry marks a state that passes by itself.
var ErrRetry = errors.New("waiting")

// takenError says that an object of a name that we need belongs to someone else.
type takenError struct {
	object *record
	owner  string
}

func (e *takenError) Error() string {
	return fmt.Sprintf("%s %s belongs to %s: give this resource another name, or delete that object", e.object.kind.Kind, e.object.Name, e.owner)
}

// Transient reports whether err is a race that the next pass will not meet: a conflict, or an
// object, a namespace or an API that is going or has gone.
func Transient(err error) bool {
	return errors.Is(err, ErrRetry) || apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) ||
		apierrors.IsMethodNotSupported(err) || meta.IsNoMatchError(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) ||
		apierrors.IsForbidden(err) && strings.Contains(err.Error(), "custom resource definition is terminating")
}

// Refusal names the reason for an error that lasts until someone changes something, or is empty.
func Refusal(err error) string {
	var taken *takenError
	switch {
	case err == nil || Transient(err):
		return ""
	case errors.As(err, &taken):
		return "NameTaken"
	case apierrors.IsForbidden(err):
		return "Forbidden"
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err),
		// Server-side apply reports an object that breaks its schema as an internal error.
		strings.Contains(err.Error(), "failed to create typed patch object"):
		return "Refused"
	}
	return ""
}
