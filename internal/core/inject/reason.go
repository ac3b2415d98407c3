package inject

import (
	"fmt"
	"slices"
	"strings"
)

// What a pod that asked for injection is stamped with.
const (
	// LabelInjection holds the pod's State.
	LabelInjection = "otelkeeper.dev/injection"
	// AnnotationReason has a line "Reason: language: message" for each problem.
	AnnotationReason = "otelkeeper.dev/injection-reason"
	// AnnotationHash holds the Selection's hash.
	AnnotationHash = "otelkeeper.dev/injection-hash"
)

// State says how much of what a pod asked for it got.
type State string

// The values of LabelInjection.
const (
	StateInjected State = "injected"
	StatePartial  State = "partial"
	StateSkipped  State = "skipped"
)

// Reason is the cause of a problem, from a closed set.
type Reason string

// The reasons. The manual explains each.
const (
	ReasonAlreadyInjected          Reason = "AlreadyInjected"
	ReasonCollectorAmbiguous       Reason = "CollectorAmbiguous"
	ReasonCollectorInvalid         Reason = "CollectorInvalid"
	ReasonCollectorNotFound        Reason = "CollectorNotFound"
	ReasonContainerNotFound        Reason = "ContainerNotFound"
	ReasonContainersRequired       Reason = "ContainersRequired"
	ReasonCrossNamespaceForbidden  Reason = "CrossNamespaceForbidden"
	ReasonExecutableRequired       Reason = "ExecutableRequired"
	ReasonImageVolumeUnavailable   Reason = "ImageVolumeUnavailable"
	ReasonInstrumentationAmbiguous Reason = "InstrumentationAmbiguous"
	ReasonInstrumentationInvalid   Reason = "InstrumentationInvalid"
	ReasonInstrumentationNotFound  Reason = "InstrumentationNotFound"
	ReasonInvalidValue             Reason = "InvalidValue"
	ReasonLanguageDisabled         Reason = "LanguageDisabled"
	ReasonLanguageUnknown          Reason = "LanguageUnknown"
	ReasonLookupFailed             Reason = "LookupFailed"
	ReasonOwnerUnknown             Reason = "OwnerUnknown"
	ReasonPodConflict              Reason = "PodConflict"
	ReasonPodSecurity              Reason = "PodSecurity"
	ReasonSuspended                Reason = "Suspended"
	ReasonTLSObjectMissing         Reason = "TLSObjectMissing"
)

// AllReasons returns the closed set.
func AllReasons() []Reason {
	return []Reason{
		ReasonAlreadyInjected, ReasonCollectorAmbiguous, ReasonCollectorInvalid, ReasonCollectorNotFound,
		ReasonContainerNotFound, ReasonContainersRequired, ReasonCrossNamespaceForbidden, ReasonExecutableRequired,
		ReasonImageVolumeUnavailable, ReasonInstrumentationAmbiguous, ReasonInstrumentationInvalid,
		ReasonInstrumentationNotFound, ReasonInvalidValue, ReasonLanguageDisabled, ReasonLanguageUnknown,
		ReasonLookupFailed, ReasonOwnerUnknown, ReasonPodConflict, ReasonPodSecurity, ReasonSuspended,
		ReasonTLSObjectMissing,
	}
}

// Reasons returns the distinct reasons in the value of AnnotationReason, in order.
func Reasons(annotation string) []Reason {
	var found []Reason
	for line := range strings.Lines(annotation) {
		name, _, _ := strings.Cut(line, ":")
		if reason := Reason(name); slices.Contains(AllReasons(), reason) && !slices.Contains(found, reason) {
			found = append(found, reason)
		}
	}
	return found
}

// Problem is why something that a pod asked for was left out or done in a lesser way.
type Problem struct {
	Reason Reason `json:"reason"`
	// Message says on one line what is wrong and how to fix it.
	Message string `json:"message"`
}

// maxMessage keeps a user's long text from swelling annotations, warnings and events.
const maxMessage = 400

// NewProblem returns a problem whose message is one line of bounded length.
func NewProblem(reason Reason, format string, args ...any) *Problem {
	message := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "..."
	}
	return &Problem{Reason: reason, Message: message}
}
