package server

import (
	"bytes"
	"context"
	"flag"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the pages")

// browse returns the document that Chromium makes of a page.
func browse(t *testing.T, address string) *html.Node {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not on PATH")
	}
	testenv.Must(t, err)
	// Chromium's helpers may write here after it has ended, which would fail t.TempDir's cleanup.
	profile, err := os.MkdirTemp("", "chromium")
	testenv.Must(t, err)
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile,
		"--window-size=1100,950", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if *screenshots != "" {
		args = append(args, "--screenshot="+filepath.Join(*screenshots, filepath.Base(t.Name())+".png"))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log bytes.Buffer
	command := exec.CommandContext(ctx, chromium, append(args, address)...)
	command.Stderr, command.WaitDelay = &log, 10*time.Second
	dom, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	document, err := html.Parse(bytes.NewReader(dom))
	testenv.Must(t, err)
	return document
}

func TestPagesInABrowser(t *testing.T) {
	s := newServer(t, 3)
	site := httptest.NewServer(s.Handler(false))
	defer site.Close()
	for name, page := range map[string]struct {
		path   string
		text   []string
		meters int
	}{
		"overview": {"/", []string{"Targets: 2002", "otel-collector-2 node-2 ready", "many 2000 2000 0", markup + " 2 1 0", "it is skipped: " + markup}, 3},
		"why": {"/debug/why?target=" + url.QueryEscape(markup), []string{
			"kept:80 in job " + markup + " Kept , and given to otel-collector-",
			"lost:80 in job " + markup + " Dropped by relabel_configs[1] , which saw " + markup,
			"regex: web|</pre><script>alert(1)</script>",
		}, 0},
		"job": {"/debug/job?job_id=many&page=2", []string{"201 to 400 of 2000 Previous Next"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var words []string
			elements := map[string]int{}
			for node := range browse(t, site.URL+page.path).Descendants() {
				if node.Type == html.TextNode {
					words = append(words, strings.Fields(node.Data)...)
				} else {
					elements[node.Data]++
				}
			}
			text := strings.Join(words, " ")
			for _, want := range page.text {
				if !strings.Contains(text, want) {
					t.Errorf("%q is not in:\n%s", want, text)
				}
			}
			if elements["img"]+elements["script"] > 0 || elements["meter"] != page.meters {
				t.Errorf("elements: %v", elements)
			}
		})
	}
}
