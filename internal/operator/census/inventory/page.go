package inventory

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Page sizes keep one decoded page to a megabyte or two.
const (
	metadataPage = 200
	objectPage   = 50
	pageTimeout  = time.Minute
)

// eachPage hands visit one page of a list at a time, and returns the list's resource version.
// client-go's pager would read pages ahead, or fall back to one list of everything.
func eachPage[L metav1.ListInterface](
	ctx context.Context, list func(context.Context, metav1.ListOptions) (L, error), options metav1.ListOptions, visit func(L) error,
) (string, error) {
	for {
		pageCtx, cancel := context.WithTimeout(ctx, pageTimeout)
		page, err := list(pageCtx, options)
		cancel()
		if err != nil {
			return "", err
		}
		if err := visit(page); err != nil {
			return "", err
		}
		options.Continue = page.GetContinue()
		if options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}
