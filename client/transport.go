package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/Khan/genqlient/graphql"
)

// transport keeps genqlient's interface out of the public API.
type transport struct {
	base *url.URL
	Options
}

type envelope struct {
	Data       json.RawMessage `json:"data"`
	Errors     []wireError     `json:"errors"`
	Extensions struct {
		Notices []Notice `json:"notices"`
	} `json:"extensions"`
}

func (t transport) MakeRequest(ctx context.Context, request *graphql.Request, response *graphql.Response) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil {
		return err
	}
	var answer envelope
	err := t.Retry.do(ctx, func() bool { return onlyReads(request.Query) }, func() error {
		answer = envelope{}
		data, err := t.post(ctx, "graphql", body.Bytes())
		if err != nil {
			return err
		}
		if json.Unmarshal(data, &answer) != nil || answer.Data == nil && len(answer.Errors) == 0 {
			return t.stranger()
		}
		if len(answer.Errors) > 0 {
			return firstError(answer.Errors)
		}
		return nil
	})
	t.announce(ctx, answer.Extensions.Notices)
	if response.Data != nil && answer.Data != nil {
		if misfit := json.Unmarshal(answer.Data, response.Data); misfit != nil && err == nil {
			return fmt.Errorf("decode the answer: %w", misfit)
		}
	}
	return err
}

func (t transport) announce(ctx context.Context, notices []Notice) {
	hear, _ := ctx.Value(noticesKey{}).(func(Notice))
	for _, notice := range notices {
		if t.OnNotice != nil {
			t.OnNotice(notice)
		}
		if hear != nil {
			hear(notice)
		}
	}
}

func (t transport) stranger() error {
	return fmt.Errorf("%s did not answer as a Headwater server does", t.base.Redacted())
}

// post makes one attempt. It returns the body of a successful answer, which is nil for 204.
func (t transport) post(ctx context.Context, route string, body []byte) ([]byte, error) {
	response, err := t.open(ctx, http.MethodPost, t.base.JoinPath(route), body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		return nil, nil
	}
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, noAnswer(ctx, &url.Error{Op: "Post", URL: response.Request.URL.Redacted(), Err: err})
	}
	return data, nil
}

// open makes one attempt, and returns an answer only if its status is a success.
func (t transport) open(ctx context.Context, method string, address *url.URL, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if t.Token != "" {
		request.Header.Set("Authorization", "Bearer "+t.Token)
	}
	response, err := t.HTTPClient.Do(request)
	if err != nil {
		return nil, noAnswer(ctx, err)
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNoContent {
		defer response.Body.Close()
		return nil, statusError(response)
	}
	response.Request = request // A caller's RoundTripper need not set it.
	return response, nil
}
