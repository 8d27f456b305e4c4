package slash

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/caption"
)

func (c Commands) jobs(args string) (rind.Event, error) {
	if args != "" {
		return c.stopJob(args)
	}
	var lines []string
	for _, job := range c.Conversation.Shell().Jobs() {
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s", job.ID, caption.Elapsed(time.Since(job.Began)), job.Command))
	}
	if lines == nil {
		return notice("No background job is running."), nil
	}
	return notice("%s/jobs stop N stops one.", columns(lines)), nil
}

func (c Commands) stopJob(args string) (rind.Event, error) {
	number, isStop := strings.CutPrefix(args, "stop")
	id, err := strconv.Atoi(strings.TrimSpace(number))
	if !isStop || err != nil {
		return rind.Event{}, errors.New("/jobs lists the background jobs, and /jobs stop N stops the one with that number")
	}
	return notice("Stopped job %d.", id), c.Conversation.Shell().Stop(id)
}
