// Package webhook serves admission, and validates our kinds there.
package webhook
