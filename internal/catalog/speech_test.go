package catalog

import (
	"testing"
	"time"
)

func TestSpeechPricesRiseAfterTheLaunch(t *testing.T) {
	newYear := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	before := speechPriceOn(newYear.Add(-time.Hour), "gemini", "gemini-3.8-flash-tts")
	after := speechPriceOn(newYear, "vertex", "gemini-3.8-flash-tts")
	if before.Output != 9 || after.Output != 18 || speechPriceOn(newYear, "lab", "gemini-3.8-flash-tts") != nil {
		t.Errorf("before %v, after %v", before, after)
	}
}
