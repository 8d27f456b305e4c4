package webapp

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/server"
)

// view answers with what read returns, as JSON.
func view[T any](read func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := read(r)
		if err != nil {
			refuse(w, statusOf(err, http.StatusInternalServerError), err.Error())
			return
		}
		reply(w, http.StatusOK, value)
	}
}

// change reads a request's JSON body, and answers with what apply returns. A field that
// In lacks is refused, since an edit that was dropped in silence would look saved.
func change[In, Out any](apply func(*http.Request, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		if !readBody(w, r, &in) {
			return
		}
		out, err := apply(r, in)
		if err != nil {
			refuse(w, statusOf(err, http.StatusUnprocessableEntity), err.Error())
			return
		}
		reply(w, http.StatusOK, out)
	}
}

// readBody answers the request itself if it returns false.
func readBody[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	body.DisallowUnknownFields()
	err := body.Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d MB; send fewer or smaller files", maxBody>>20))
	} else if err != nil {
		refuse(w, http.StatusBadRequest, "the body is not the JSON that this route takes: "+err.Error())
	}
	return err == nil
}

func statusOf(err error, otherwise int) int {
	switch {
	case errors.Is(err, shelf.ErrChanged), errors.Is(err, session.ErrRenamed),
		errors.Is(err, server.ErrBusy), errors.Is(err, conversation.ErrBusy):
		return http.StatusConflict
	case errors.Is(err, fs.ErrNotExist):
		return http.StatusNotFound
	}
	return otherwise
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, struct {
		Error string `json:"error"`
	}{message})
}

func reply[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only when the client has left
}
