package server

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// One link of each kind is followed from the first page on, so every template is run.
func TestLinksLeadSomewhere(t *testing.T) {
	s := newServer(t, 2)
	followed := map[string]bool{}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		got := ask(s, http.MethodGet, queue[0])
		if got.Code != http.StatusOK || strings.Contains(got.Body.String(), markup) {
			t.Fatalf("%s: %d\n%s", queue[0], got.Code, got.Body)
		}
		document, err := html.Parse(got.Body)
		testenv.Must(t, err)
		for node := range document.Descendants() {
			for _, attribute := range node.Attr {
				if path, _, _ := strings.Cut(attribute.Val, "?"); attribute.Key == "href" && strings.HasPrefix(path, "/") && !followed[path] {
					followed[path], queue = true, append(queue, attribute.Val)
				}
			}
		}
	}
	if len(followed) != 7 {
		t.Errorf("reached only %v", followed)
	}
	for _, path := range []string{"/debug/job?job_id=none", "/debug/collector", "/debug/target?target_hash=x"} {
		if got := ask(s, http.MethodGet, path); got.Code != http.StatusNotFound {
			t.Errorf("%s: %d", path, got.Code)
		}
	}
}

func TestADroppedTargetsAnnotationsAreNotShown(t *testing.T) {
	got := ask(newServer(t, 1), http.MethodGet, "/debug/why?target=lost").Body.String()
	if !strings.Contains(got, "<td>tier</td>") || strings.Contains(got, "private") {
		t.Error(got)
	}
}
