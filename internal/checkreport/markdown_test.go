package checkreport_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/checkreport"
)

// previewOf has text wherever a preview has what users wrote.
func previewOf(text string) client.ChangePreview {
	owners := []client.Ownership{{Owner: client.Owner{DisplayName: text}}}
	finding := client.ProposedChangeFinding{
		Verdict: client.ChangeVerdictBreaking, Message: text, SQL: text, Task: &client.OwnedTask{Name: text, Owners: owners},
		Path: []client.NamedTable{{Name: text}, {Name: text}},
	}
	return client.ChangePreview{
		Verdict: client.ChangeVerdictBreaking,
		Files:   []client.ProposedFile{{Path: text, Task: &client.Task{Name: text, Namespace: text}}},
		Changes: []client.ProposedChange{{
			Verdict: client.ChangeVerdictBreaking, Summary: "drop " + text, File: text, Findings: []client.ProposedChangeFinding{finding},
			Affected: []client.OwnedDataset{{Kind: client.DatasetKindTable, Name: text, Owners: owners}},
		}},
		Exposures: []client.ProposedExposure{{File: text, Message: text}},
	}
}

// rendered returns the tags of a report, without its code spans, and the text outside those.
func rendered(t *testing.T, markdown string) (tags []string, outside string) {
	var page strings.Builder
	require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &page))
	outside = regexp.MustCompile(`<code>[^<]*</code>`).ReplaceAllString(page.String(), "")
	return regexp.MustCompile(`<[^>]*>`).FindAllString(outside, -1), html.UnescapeString(outside)
}

func TestUsersTextStaysText(t *testing.T) {
	want, _ := rendered(t, checkreport.Markdown(previewOf("plain")))
	for _, text := range []string{
		"<img src=x>", "[link](http://evil)", "www.evil.org", "**bold** _it_ ~~gone~~", "`", "a ``` b `` c", "`x`.", "a\n\n# title\n- item",
		"1. first", "1) first", "> quote", "@everyone #12 :tada: GH-1", "a | b", `back\`, "&lt;", "---", "[x] done", "<!--", "\x1b[2J",
	} {
		tags, outside := rendered(t, checkreport.Markdown(previewOf(text)))
		assert.Equal(t, want, tags, text)
		assert.NotRegexp(t, `[@#]|:tada|GH-`, outside, text)
		assert.NotContains(t, checkreport.Text(previewOf(text)), "\x1b")
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	preview := previewOf("plain")
	preview.Changes = slices.Repeat(preview.Changes, 1000)
	markdown := checkreport.Markdown(preview)
	assert.Less(t, len(markdown), 65_536)
	assert.Contains(t, markdown, "1000 breaking")
	assert.Contains(t, lo.LastOrEmpty(slices.Collect(strings.Lines(markdown))), "too long for a comment")
}
