package client

import "context"

// resultBatch is the most that the server takes at once.
const resultBatch = 1000

// ReportQualityResults stores any number of another tool's results, and returns those that were refused. After an
// error some may be stored, and sending them all again does no harm.
func (c *Client) ReportQualityResults(ctx context.Context, input ReportQualityResultsInput) (rejected []QualityResultRejection, err error) {
	all := input.Results
	for first := 0; first < len(all); first += resultBatch {
		input.Results = all[first:min(first+resultBatch, len(all))]
		response, err := reportQualityResults(ctx, c.transport, input)
		if err != nil {
			return nil, err
		}
		for _, rejection := range response.ReportQualityResults.Rejected {
			rejection.Index += first
			rejected = append(rejected, rejection)
		}
	}
	return rejected, nil
}
