// Command apireference writes the API reference: an index, and a page of Markdown for each file of the schema.
package main

//go:generate go run . ../..

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: apireference REPOSITORY")
	}
	if err := generate(os.Args[1], filepath.Join(os.Args[1], "docs", "reference")); err != nil {
		log.Fatal(err)
	}
}

// generate replaces the folder, so that an area that is gone leaves no page behind.
func generate(repository, folder string) error {
	r, err := load(repository)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, text := range r.pages() {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
