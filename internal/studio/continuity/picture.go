package continuity

import (
	"fmt"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/llm"
)

// Picture returns a preview of a recap's picture, or nothing if it has none.
// It goes to the model unasked, so it is read only from inside the project.
func (s Studio) Picture(last *space.Recap) ([]llm.Image, error) {
	if last == nil || last.Picture == "" {
		return nil, nil
	}
	path := s.spaces.Abs(last.Picture)
	if s.outside(path) {
		return nil, fmt.Errorf("the picture %s of the episode %s isn't shown, since it is missing or outside the project",
			last.Picture, last.ID)
	}
	data, err := picture.ReadFile(path)
	if err != nil {
		return nil, err
	}
	preview, err := picture.Preview(data, last.Picture)
	if err != nil {
		return nil, err
	}
	return []llm.Image{preview}, nil
}
