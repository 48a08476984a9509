package servertest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// Client calls a node as one tenant.
type Client struct {
	URL, Token string
	// HTTP is by default [http.DefaultClient].
	HTTP *http.Client
}

// Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Open sends a request, with headers as names and values in turn, and leaves the answer to be read.
func (c Client) Open(ctx context.Context, method, path string, body io.Reader, headers ...string) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, method, c.URL+path, body)
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for header := range slices.Chunk(headers, 2) {
		r.Header.Set(header[0], header[1])
	}
	return cmp.Or(c.HTTP, http.DefaultClient).Do(r)
}

// Do is Open for a whole request and answer. Any status is an answer, and no error.
func (c Client) Do(ctx context.Context, method, path, body string, headers ...string) (Response, error) {
	response, err := c.Open(ctx, method, path, strings.NewReader(body), headers...)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, string(text)}, err
}

// StatusError is an answer that is not the one wanted.
type StatusError struct{ Response }

func (e *StatusError) Error() string { return fmt.Sprintf("status %d: %s", e.Status, e.Body) }

func post[T any](ctx context.Context, c Client, path, body string, want int, headers []string) (answer T, err error) {
	response, err := c.Do(ctx, http.MethodPost, path, body, headers...)
	if err != nil {
		return answer, err
	} else if response.Status != want {
		return answer, &StatusError{response}
	}
	return answer, json.Unmarshal([]byte(response.Body), &answer)
}

// Create makes a shell, and returns its id.
func (c Client) Create(ctx context.Context) (string, error) {
	shell, err := post[struct{ ID string }](ctx, c, "/v1/shells", "", http.StatusCreated, nil)
	return shell.ID, err
}

// Result is what a run did.
type Result struct {
	Stdout, Stderr, Stopped string
	ExitCode                int `json:"exit_code"`
}

// Script returns the body of a request to run one.
func Script(script string) string {
	text, _ := json.Marshal(script) // a string cannot fail
	return `{"script":` + string(text) + `}`
}

// Run runs a script. A status other than 200 is a [*StatusError].
func (c Client) Run(ctx context.Context, shell, script string, headers ...string) (Result, error) {
	return post[Result](ctx, c, "/v1/shells/"+shell+"/run", Script(script), http.StatusOK, headers)
}
