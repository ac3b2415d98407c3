package restart

import "testing"

// A status lists only so many workloads, and the urgent ones first.
func TestRestartsThatNeedAnEyeAreUrgent(t *testing.T) {
	for reason, urgent := range map[Reason]bool{
		ReasonSuspended: true, ReasonStalled: true, ReasonRestarting: true, ReasonQueued: false, ReasonOptedOut: false,
	} {
		note := Status{Reason: reason}.Note()
		if note.Urgent != urgent || note.Suspended != (reason == ReasonSuspended) {
			t.Errorf("%s becomes %+v", reason, note)
		}
	}
}
