package allocator

import (
	"bytes"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/otelkeeper/otelkeeper/internal/logging"
)

func TestLogFlags(t *testing.T) {
	for args, want := range map[string]string{
		"":                               `^{"ts":"\d{4}-[^"]+","level":"info","msg":"a"}\n$`,
		"--zap-log-level=error":          `^$`,
		"--zap-time-encoding=nanos":      `^{"ts":\d{19},`,
		"--zap-devel":                    `^ts=\S+ level=info msg=a\nts=\S+ level=debug msg=b\n$`,
		"--zap-encoder=json --zap-devel": `"level":"debug","msg":"b"}\n$`,
		"--zap-stacktrace-level=panic":   `"msg":"a"}\n$`,
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		options := addLogFlags(flags)
		if err := flags.Parse(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		logger := slog.New(logging.NewHandler(t.Context(), &out, options()))
		logger.Info("a")
		logger.Log(t.Context(), logging.Debug, "b")
		if !regexp.MustCompile(want).Match(out.Bytes()) {
			t.Errorf("%s: got %q, want %s", args, &out, want)
		}
	}
}
