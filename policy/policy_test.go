package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/policy"
)

func ExampleLimits_WithDefaults() {
	limits := policy.Limits{Time: 5 * time.Second}.WithDefaults()
	fmt.Println(limits.Time, limits.Memory>>20, limits.Processes)
	// Output: 5s 512 64
}

func TestValidateNamesTheMistake(t *testing.T) {
	for want, p := range map[string]policy.Policy{
		`unknown profile "readonly"`:   {Profile: "readonly"},
		"limit on memory is negative":  {Limits: policy.Limits{Memory: -1}},
		"limit on discard is negative": {Profile: policy.Write, Limits: policy.Limits{Discard: -1}},
	} {
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Validate(%+v) = %v, want %q", p, err, want)
		}
	}
	if err := (policy.Policy{}).Validate(); err != nil {
		t.Errorf("the zero Policy: %v", err)
	}
}
