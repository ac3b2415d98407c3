package testenv

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// Program returns the path of a program such as kube-apiserver or helm. It looks where hack/tools
// puts them, and then in PATH. With OTELKEEPER_TOOLS naming another such folder, the tests run on
// another version of Kubernetes.
func Program(name string) (string, error) {
	cache, err := cacheFolder()
	if err != nil {
		return "", err
	}
	for _, tools := range []string{os.Getenv("OTELKEEPER_TOOLS"), filepath.Join(cache, "tools")} {
		if tools == "" {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(tools, "bin", name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is missing: 'make test' fetches it", name)
	}
	return path, nil
}

func cacheFolder() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "otelkeeper"), err
}

// Path returns the absolute path of a file, given its path from the repository's root.
func Path(name string) string {
	folder, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "deploy", "crds")); err == nil {
			return filepath.Join(folder, name)
		}
	}
	panic("testenv works only inside the repository")
}

// Binary returns the path of the otelkeeper program, built from this checkout.
func Binary() (string, error) { return binary() }

// The program keeps one place for each checkout, where go build finds it up to date and does not
// link it again for the next test package.
var binary = sync.OnceValues(func() (string, error) {
	cache, err := cacheFolder()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "testenv", fmt.Sprintf("%.8x", sha256.Sum256([]byte(Path(".")))))
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	// Test packages run side by side, and must not write the program at the same time.
	lock, err := os.Open(folder)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", fmt.Errorf("lock %s: %w", folder, err)
	}
	path := filepath.Join(folder, "otelkeeper")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/otelkeeper")
	build.Dir = Path(".")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build otelkeeper: %w\n%s", err, output)
	}
	return path, nil
})

// noteInputs keeps go test from answering out of its cache after the operator has changed. The operator
// is a child process, so its sources are no imports of the test. But go test also records the files
// that a test looks at, so this looks at those sources and at the API server's program. It must be
// called from a test: nothing that TestMain does is recorded.
var noteInputs = sync.OnceValue(func() error {
	for _, folder := range []string{"api", "cmd", "deploy", "internal"} {
		err := filepath.WalkDir(Path(folder), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			return err
		}
	}
	_, err := Program("kube-apiserver")
	return err
})

// Server is Program for a server, which must not outlive the test. It writes a script into folder.
func Server(name, folder string) (string, error) {
	path, err := Program(name)
	if err != nil {
		return "", err
	}
	return wrapToDieWithTest(path, folder)
}

// wrapToDieWithTest returns a script that runs the program so that the kernel kills it when this process
// ends. A test that panics or times out runs no cleanup, and would leave its servers behind.
func wrapToDieWithTest(program, folder string) (string, error) {
	if _, err := exec.LookPath("setpriv"); err != nil {
		return program, nil // Only Linux has setpriv; elsewhere the program runs as it is.
	}
	script := filepath.Join(folder, "run-"+filepath.Base(program))
	text := "#!/bin/sh\nexec setpriv --pdeathsig KILL '" + strings.ReplaceAll(program, "'", `'\''`) + "' \"$@\"\n"
	// A child forked while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return script, os.WriteFile(script, []byte(text), 0o700)
}
