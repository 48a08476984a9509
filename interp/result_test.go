package interp_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

func TestAResultComesBackFromJSON(t *testing.T) {
	for _, want := range []interp.Result{{}, {
		Stdout: []byte("abcd"), Stderr: []byte("caf\xe9"), ExitCode: 124, Truncated: true, Stopped: interp.StopTimeout,
		Notices:      []interp.Notice{{Kind: interp.NoticeLimit, Message: "late"}},
		HostPrograms: []string{"/bin/x"}, Duration: 1001 * time.Microsecond,
	}} {
		var got interp.Result
		text, err := json.Marshal(want)
		if err == nil {
			err = json.Unmarshal(text, &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %+v, %v", text, got, err)
		}
	}
}
