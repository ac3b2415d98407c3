package testenv

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// raceVariable makes a child that was built with -race write its reports into the Env's folder, each
// process to a file of its own. An exit code would not do: most operators are killed, and have none.
func (e *Env) raceVariable() string {
	return fmt.Sprintf("GORACE=log_path=%q", filepath.Join(e.folder, "race"))
}

// races returns the reports of the Env's children.
func (e *Env) races() error {
	files, err := filepath.Glob(filepath.Join(e.folder, "race.*"))
	if err != nil {
		return err
	}
	var reports []error
	for _, file := range files {
		report, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		reports = append(reports, fmt.Errorf("otelkeeper has a data race:\n%s", report))
	}
	return errors.Join(reports...)
}
