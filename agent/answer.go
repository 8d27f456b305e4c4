package agent

import (
	"fmt"

	"github.com/rind/rind"
)

// maxAnswers is how many answers may fail [Config.CheckAnswer] before the run does.
const maxAnswers = 3

// checkedAnswer runs the manager's loop until its answer passes the check. The
// tries belong to one turn, so that they are undone and billed together.
func (t *turn) checkedAnswer() (string, error) {
	if t.CheckAnswer == nil {
		return t.loop()
	}
	for try := 1; ; try++ {
		text, err := t.loop()
		if err != nil {
			return "", err
		}
		answer, fault := t.CheckAnswer(text)
		if fault == nil {
			return answer, nil
		}
		if try == maxAnswers {
			return "", fmt.Errorf("%s gave no usable answer in %d tries: %w; ask for less, or use another model",
				t.model.Name(), try, fault)
		}
		t.emit(rind.Retry{Cause: fault.Error(), Attempt: try}.Event()) // readers drop the bad answer
		if err := t.note(fmt.Sprintf("Your answer can't be used: %v. Send the whole answer again, corrected.", fault)); err != nil {
			return "", err
		}
	}
}
