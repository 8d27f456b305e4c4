package index

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestSymbols(t *testing.T) {
	for name, test := range map[string]struct{ source, want string }{
		"a.go":    {"func run() {\n\tvar inner int\n}\nfunc (s *S) Method() {}\ntype Set[T any] struct{}\nconst (\nvar ErrX = 1\r\n", "Set ErrX run"},
		"a.py":    {"import os\nasync def fetch():\n    def inner(): pass\nclass Cart(Base):\ndefault = 1\n", "Cart fetch"},
		"a.tsx":   {"const local = 1\nexport default async function* walk() {}\nexport const enum Mode {}\nexport type { X } from 'x'\nconst fs = require('fs')\n", "walk Mode local"},
		"a.rs":    {"pub(crate) const fn size() {}\nimpl Foo {\nmacro_rules! say {\npub struct Foo;\n", "size Foo say"},
		"A.java":  {"package a;\npublic final class Shop {\n    public static void main() {}\n", "Shop"},
		"A.cs":    {"namespace N\n{\n    public sealed record Order(int Id);\n", "Order"},
		"a.kt":    {"data class User(val a: Int)\nsuspend fun load() {}\n", "User load"},
		"a.swift": {"public protocol Store {}\nfunc helper() {}\n", "Store helper"},
		"a.php":   {"<?php\nabstract class Model {\nfunction boot() {\n", "Model boot"},
		"a.rb":    {"module Shop\n  def inner; end\nend\ndef self.top\n", "Shop top"},
		"a.c":     {"#include <a.h>\nstruct node {\nstatic char *dup(char *s)\nint x = f(1);\nEXPORT(x)\n  call();\n", "node dup"},
		"a.sh":    {"build() {\nfunction clean {\necho hi\n", "build clean"},
	} {
		if got := symbols(languageOf(name), []byte(test.source)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func FuzzSymbols(f *testing.F) {
	f.Add("pub fn a.b.\nint (\nfunc Name\nexport const x.\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range []string{".go", ".ts", ".rs", ".cs", ".c", ".sh"} {
			for symbol := range strings.SplitSeq(symbols(languageOf(name), []byte(source)), " ") {
				if !strings.Contains(source, symbol) || strings.ContainsAny(symbol, "\x00\n") {
					t.Fatalf("%s: %q", name, symbol)
				}
			}
		}
	})
}

func FuzzCache(f *testing.F) {
	f.Add("\x00a/..\x00f.go\x001\x002\x001\x00Name\x00//../\x00\x00g\x001\x002\x001\x00\x00//")
	f.Add("\x00a\x00//a/\x00\x00f.go\x001\x002\x001\x00Name\x00//")
	f.Fuzz(func(t *testing.T, data string) {
		readCache(strings.NewReader(cacheHeader+data), func(f *folder) bool {
			for _, file := range f.files {
				if path := f.prefix + file.name; !filepath.IsLocal(path) {
					t.Fatalf("%q leads out", path)
				}
			}
			return true
		})
	})
}
