// This example shows the Go client. It prints what a change to a column reaches, and two lists that come in pages.
//
//	HEADWATER_URL=http://127.0.0.1:8080 go run ./examples/programs/go shop.order_items price_cents
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/headwater-catalog/headwater/client"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("give a dataset and a column")
	}
	if err := run(context.Background(), cmp.Or(os.Getenv("HEADWATER_URL"), "http://127.0.0.1:8080"), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address, name, column string) error {
	c, err := client.New(address, client.Options{Token: os.Getenv("HEADWATER_TOKEN")})
	if err != nil {
		return err
	}
	dataset, err := c.Dataset(ctx, "", name)
	if errors.Is(err, client.ErrAmbiguous) {
		return fmt.Errorf("this example needs a name that only one source has: %w", err)
	} else if err != nil {
		return err
	}
	impact, err := c.Impact(ctx, dataset, client.Change{Columns: []string{column}})
	if err != nil {
		return err
	}
	for _, reached := range impact.Datasets {
		fmt.Println(reached.Dataset.Name, reached.Effect)
	}
	fmt.Println("complete:", impact.Complete)
	return errors.Join(printDeprecated(ctx, c), printReaders(ctx, c, name))
}

// printDeprecated ranges over a list that the client has a method for.
func printDeprecated(ctx context.Context, c *client.Client) error {
	filter := client.SearchFilter{Stages: []client.LifecycleStage{client.LifecycleStageDeprecated}}
	for hit, err := range c.Search("", filter).All(ctx) {
		if err != nil {
			return err
		}
		fmt.Println("deprecated:", hit.Dataset.Name)
	}
	return nil
}

// printReaders pages a query of its own.
func printReaders(ctx context.Context, c *client.Client, name string) error {
	const query = `query ($name: String!, $first: Int!, $after: String) {
	  dataset(name: $name) {
	    neighbors(direction: DOWNSTREAM, first: $first, after: $after) {
	      nodes { name usage(days: 7) { reads } }
	      pageInfo { hasNextPage endCursor }
	    }
	  }
	}`
	type reader struct {
		Name  string
		Usage struct{ Reads int }
	}
	readers, err := client.Paged[reader](c, query, map[string]any{"name": name}, "dataset.neighbors").Collect(ctx)
	for _, r := range readers {
		fmt.Printf("feeds %s, read %d times in 7 days\n", r.Name, r.Usage.Reads)
	}
	return err
}
