package program

import (
	"context"
	"os/exec"
	"path/filepath"
)

// Play plays the recording at an absolute path to its end, if the machine has a player for it.
func Play(ctx context.Context, path string, environ func() []string) error {
	players := [][]string{{"afplay"}, {"ffplay", "-nodisp", "-autoexit", "-loglevel", "error"}}
	if filepath.Ext(path) == ".wav" {
		players = append(players, []string{"pw-play"}, []string{"paplay"}, []string{"aplay", "-q"})
	}
	for _, player := range players {
		if program, err := exec.LookPath(player[0]); err == nil {
			_, err := runner{program, environ}.run(ctx, "", append(player[1:], path)...)
			return err
		}
	}
	return nil
}
