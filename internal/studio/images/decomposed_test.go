package images_test

import "testing"

func TestAReferenceIsFoundThoughItsNameIsStoredDecomposed(t *testing.T) {
	f := setUp(t)
	f.picture("cafe\u0301.png")
	f.call("generate_image", `{"prompt":"a cat","reference_images":["caf\u00e9.png"]}`)
	f.sent("cafe\u0301.png")
}
