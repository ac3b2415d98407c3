package layout_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// These rules are about single functions of packages that anyone may import.
func TestForbiddenCalls(t *testing.T) {
	rules := []struct {
		why, in, except string
		call            *regexp.Regexp
	}{
		{"the pure core is told the time", "internal/core", "", regexp.MustCompile(`\b(time|metav1)\.(Now|Since|Until|Sleep|After)\(`)},
		{"core/status alone sets and reads conditions", "internal", "internal/core/status", regexp.MustCompile(`\bmeta\.\w*StatusCondition\w*\(`)},
	}
	root := os.DirFS("../..")
	err := fs.WalkDir(root, "internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		for _, rule := range rules {
			if call := rule.call.Find(source); call != nil && within(path, rule.in) && !within(path, rule.except) {
				t.Errorf("%s calls %s), but %s", path, call, rule.why)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
