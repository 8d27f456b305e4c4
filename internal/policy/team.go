package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
)

// Team is the content of a policy.json.
type Team struct {
	Allow   []string `json:"allow"`
	Deny    []string `json:"deny"`
	Protect []string `json:"protect"`
}

// LoadTeam reads a policy.json. A missing file is an empty Team. A broken one
// is an error, since going on without its deny rules would loosen the policy.
// traits is as in [Config].
func LoadTeam(path string, traits func(tool string) (agent.Traits, bool)) (Team, error) {
	team, err := disk.ReadJSON[Team](path)
	if errors.Is(err, fs.ErrNotExist) {
		return Team{}, nil
	}
	if err != nil {
		return Team{}, err
	}
	err = checkLists(path)
	if err == nil {
		_, err = New(Config{Allow: team.Allow, Deny: team.Deny, Protect: team.Protect, Traits: traits})
	}
	if err != nil {
		return Team{}, fmt.Errorf("%s: %w", path, err)
	}
	return team, nil
}

// checkLists refuses a list that is misspelt or given twice, whose rules would silently be lost.
func checkLists(path string) error {
	text, err := disk.ReadText(path)
	members, _ := humanjson.Members([]byte(text)) // it has just been decoded
	seen := map[string]bool{}
	for _, m := range members {
		switch name := strings.ToLower(m.Name); {
		case seen[name]:
			return fmt.Errorf("the list %q is given twice; join the two", m.Name)
		case name == "allow" || name == "deny" || name == "protect":
			seen[name] = true
		case bytes.ContainsRune(m.Value, '[') && m.Value[0] != '"':
			return fmt.Errorf("there is no list %q; the lists are allow, deny and protect", m.Name)
		}
	}
	return err
}
