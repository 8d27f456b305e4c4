package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheTableIsUpToDate(t *testing.T) {
	data, err := os.ReadFile("../catwalk.txt")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(data), "\r\n", "\n") != table() {
		t.Error("catwalk.txt is stale: run go generate ./internal/catalog")
	}
}
