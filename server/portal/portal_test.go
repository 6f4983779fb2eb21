package portal_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/server/portal"
)

var site = fstest.MapFS{
	"index.html":        {Data: []byte(`<meta nonce="NONCE_OF_THIS_PAGE">`)},
	"assets/app-123.js": {Data: []byte(strings.Repeat("start();", 1000))},
}

func get(t *testing.T, files fs.FS, target string, header http.Header) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
	request.Header = header
	response := httptest.NewRecorder()
	portal.Handler(files).ServeHTTP(response, request)
	return response
}

func TestEachAnswerHasItsOwnNonce(t *testing.T) {
	nonce := func() string {
		response := get(t, site, "/", nil)
		policy := response.Header().Get("Content-Security-Policy")
		assert.NotContains(t, policy, "unsafe")
		found := regexp.MustCompile(`'nonce-(\w+)'`).FindStringSubmatch(policy)
		require.NotNil(t, found, policy)
		assert.Equal(t, `<meta nonce="`+found[1]+`">`, response.Body.String())
		return found[1]
	}
	first := nonce()
	assert.NotEqual(t, first, nonce())
}

func TestOnlyABrowserGetsThePageAtAnyAddress(t *testing.T) {
	browser := http.Header{"Accept": {"text/html,*/*;q=0.8"}}
	assert.Equal(t, http.StatusOK, get(t, site, "/datasets/abc/lineage", browser).Code)
	assert.Equal(t, http.StatusNotFound, get(t, site, "/graphq", http.Header{"Accept": {"*/*"}}).Code)
}

func TestOnlyAssetsThatExistAreCached(t *testing.T) {
	found := get(t, site, "/assets/app-123.js", http.Header{"Accept-Encoding": {"gzip"}})
	assert.Equal(t, "gzip", found.Header().Get("Content-Encoding"))
	assert.Contains(t, found.Header().Get("Cache-Control"), "immutable")

	gone := get(t, site, "/assets/app-122.js", nil)
	assert.Equal(t, http.StatusNotFound, gone.Code)
	assert.Empty(t, gone.Header().Get("Cache-Control"))
}

func TestABuildWithoutThePortalSaysHowToGetIt(t *testing.T) {
	for _, target := range []string{"/", "/playground"} {
		assert.Contains(t, get(t, fstest.MapFS{}, target, nil).Body.String(), "make build")
	}
}
