package webhook

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/otelkeeper/otelkeeper/internal/core/finding"
)

func TestAPanicAdmits(t *testing.T) {
	hook := FailOpen(admission.HandlerFunc(func(context.Context, admission.Request) admission.Response { panic("bug") }))
	request := httptest.NewRequest(http.MethodPost, ValidatePath, strings.NewReader(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"7"}}`))
	request.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	hook.ServeHTTP(recorder, request)
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(recorder.Body.Bytes(), &review); err != nil {
		t.Fatal(err)
	}
	if r := review.Response; !r.Allowed || r.UID != "7" || len(r.Warnings) != 1 {
		t.Errorf("got %+v, want it admitted with a warning", r)
	}
}

func TestOnlyANewSpecIsChecked(t *testing.T) {
	const stored = `{"metadata":{},"spec":{"a":1}}`
	for _, c := range []struct {
		operation admissionv1.Operation
		object    string
		want      bool
	}{
		{admissionv1.Create, stored, true},
		{admissionv1.Update, `{"metadata":{},"spec":{"a":2}}`, true},
		{admissionv1.Update, `{"metadata":{"finalizers":["a"]},"spec":{"a":1},"status":{}}`, false},
		{admissionv1.Update, `{"metadata":{"deletionTimestamp":"2026-01-01T00:00:00Z"},"spec":{"a":2}}`, false},
		{admissionv1.Delete, "", false},
	} {
		var request admission.Request
		request.Operation, request.Object.Raw, request.OldObject.Raw = c.operation, []byte(c.object), []byte(stored)
		if got := bringsNewSpec(request); got != c.want {
			t.Errorf("%s %s: got %t", c.operation, c.object, got)
		}
	}
}

func TestLongListsAreCut(t *testing.T) {
	got := shorten(make([]finding.Finding, maxFindings+5))
	if len(got) != maxFindings+1 || !strings.Contains(got[maxFindings].Message, "5 more") {
		t.Errorf("got %v", got)
	}
}
