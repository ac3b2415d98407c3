package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/bridge"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
)

// ValidatePath is where the validating webhook is served.
const ValidatePath = "/validate"

// maxFindings is how many errors, and how many warnings, an answer lists.
const maxFindings = 20

// Validator gives an immediate answer on a new or changed spec. It reads and writes nothing: the
// controllers run the same checks, and are the authority.
type Validator struct {
	Settings inject.Settings
	Cluster  func() objects.Cluster
}

// checkFor returns the check of a kind, or nil. Both versions of a collector have one form.
func (v Validator) checkFor(kind string) func(object []byte) finding.Report {
	settings, cluster := v.Settings.Build, v.Cluster()
	switch kind {
	case "OpenTelemetryCollector":
		return decoding(func(o *v1beta1.OpenTelemetryCollector) finding.Report {
			return collector.Validate(o, collector.Facts{Settings: settings, Cluster: cluster})
		})
	case "TargetAllocator":
		return decoding(func(o *v1alpha1.TargetAllocator) finding.Report {
			return allocator.Validate(o, allocator.Facts{Settings: settings, Cluster: cluster})
		})
	case "OpAMPBridge":
		return decoding(func(o *v1alpha1.OpAMPBridge) finding.Report {
			return bridge.Validate(o, bridge.Facts{Settings: settings, Cluster: cluster})
		})
	case "Instrumentation":
		return decoding(func(o *v1alpha1.Instrumentation) finding.Report { return inject.Validate(o, v.Settings) })
	case "InjectionPolicy":
		return decoding(inject.ValidatePolicy)
	default:
		return nil
	}
}

func decoding[T any](validate func(*T) finding.Report) func([]byte) finding.Report {
	return func(data []byte) (report finding.Report) {
		object := new(T)
		if err := kjson.Unmarshal(data, object); err != nil {
			report.Errorf("spec", "cannot be read: %v", err)
			return report
		}
		return validate(object)
	}
}

// Check validates an object of one of our kinds, given as JSON.
func (v Validator) Check(kind string, object []byte) finding.Report {
	if check := v.checkFor(kind); check != nil {
		return check(object)
	}
	return finding.Report{}
}

// Handle answers one admission.
func (v Validator) Handle(_ context.Context, request admission.Request) admission.Response {
	if !bringsNewSpec(request) {
		return admission.Allowed("")
	}
	report := v.Check(request.Kind.Kind, request.Object.Raw)
	response := admission.Allowed("")
	if len(report.Errors) > 0 {
		response = refusal(request, shorten(report.Errors))
	}
	for _, warning := range finding.Strings(shorten(report.Warnings)) {
		// The API server drops a warning that holds a line break or a tab.
		response.Warnings = append(response.Warnings, strings.Join(strings.Fields(warning), " "))
	}
	return response
}

// bringsNewSpec is false for a change of labels or finalizers, which must go through even if the
// stored spec is invalid, and for an object on its way out.
func bringsNewSpec(request admission.Request) bool {
	if request.Operation != admissionv1.Update {
		return request.Operation == admissionv1.Create
	}
	var before, after struct {
		Metadata struct {
			DeletionTimestamp string `json:"deletionTimestamp"`
		} `json:"metadata"`
		Spec json.RawMessage `json:"spec"`
	}
	if json.Unmarshal(request.OldObject.Raw, &before) != nil || json.Unmarshal(request.Object.Raw, &after) != nil {
		return true
	}
	// The API server writes keys in order, so equal specs are equal bytes.
	return after.Metadata.DeletionTimestamp == "" && !bytes.Equal(before.Spec, after.Spec)
}

func shorten(findings []finding.Finding) []finding.Finding {
	if len(findings) <= maxFindings {
		return findings
	}
	more := finding.New("spec", "and %d more, which 'otelkeeper validate' lists", len(findings)-maxFindings)
	return append(findings[:maxFindings:maxFindings], more)
}

// refusal has the form of the API server's own, which kubectl prints as a line for each field.
func refusal(request admission.Request, errors []finding.Finding) admission.Response {
	details := &metav1.StatusDetails{Group: request.Kind.Group, Kind: request.Kind.Kind, Name: request.Name}
	for _, e := range errors {
		details.Causes = append(details.Causes, metav1.StatusCause{Type: metav1.CauseTypeFieldValueInvalid, Field: e.Field, Message: e.Message})
	}
	return admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Result: &metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid, Details: details,
		Message: fmt.Sprintf("%s %q is invalid: %s", request.Kind.Kind, request.Name, strings.Join(finding.Strings(errors), "; ")),
	}}}
}
