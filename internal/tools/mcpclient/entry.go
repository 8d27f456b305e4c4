package mcpclient

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// decodeServer reads one entry of a file. A fault in it stays with the server, so the others still start.
func decodeServer(entry json.RawMessage) Server {
	var written struct {
		Server
		Args    []scalar          `json:"args"`
		Env     map[string]scalar `json:"env"`
		Headers map[string]scalar `json:"headers"`
	}
	err := json.Unmarshal(entry, &written)
	server := written.Server
	for _, arg := range written.Args {
		server.Args = append(server.Args, string(arg))
	}
	server.Env = texts(written.Env)
	server.Headers = texts(written.Headers)
	server.fault = err
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := "its entry"
		if wrong.Field != "" {
			field = fmt.Sprintf("%q", strings.TrimPrefix(wrong.Field, "Server."))
		}
		server.fault = fmt.Errorf(`%s can't be a JSON %s; write a server like {"command": "npx", "args": ["-y", "NAME"]}`, field, wrong.Value)
	}
	return server
}

// A scalar is text that may be written as a number, true or false.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.IndexByte(`"[{n`, data[0]) >= 0 {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func texts(values map[string]scalar) map[string]string {
	if values == nil {
		return nil
	}
	converted := map[string]string{}
	for name, value := range values {
		converted[name] = string(value)
	}
	return converted
}
