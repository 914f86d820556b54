package analyzer

import "testing"

func TestGist(t *testing.T) {
	for text, want := range map[string]string{
		"failed: operation error EC2: RunInstances, https response error StatusCode: 400, RequestID: 1, api error VcpuLimitExceeded: over 32": "EC2 RunInstances: VcpuLimitExceeded: over 32",
		"operation error STS: AssumeRole, https response error StatusCode: 400, RequestID: 1, InvalidIdentityToken: no provider":              "STS AssumeRole: InvalidIdentityToken: no provider",
		"failed to run instance: VcpuLimitExceeded: over 32\n\tstatus code: 400, request id: 1":                                               "VcpuLimitExceeded: over 32",
		"PUT https://example.com\n---\nRESPONSE 409\nERROR CODE: SkuNotAvailable\n---\n{\"error\": {\"message\": \"not in eastus\"}}":         "SkuNotAvailable: not in eastus",
		"api error UnauthorizedOperation: no. Encoded authorization failure message: Zm9v-YmFy":                                               "UnauthorizedOperation: no.",
		"two\n  lines": "two lines",
	} {
		if got := gist(text); got != want {
			t.Errorf("gist(%q) = %q, want %q", text, got, want)
		}
	}
}
