package queue

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	sqsv1 "github.com/quintet-operators/quintet/operators/aws/api/sqs/v1alpha1"
	"github.com/quintet-operators/quintet/operators/aws/internal/desired"
)

// FuzzQueueURL checks that a URL's queue is named by its last two segments, and survives being written as AWS does.
func FuzzQueueURL(f *testing.F) {
	f.Add("https://sqs.us-west-2.amazonaws.com/123456789012/orders.fifo")
	f.Add("http://localhost:4566/queue/eu/000000000000/a/")
	f.Add("https://sqs.cn-north-1.amazonaws.com.cn/111111111111/222222222222/a")
	f.Fuzz(func(t *testing.T, url string) {
		id, err := parseURL(url)
		if err != nil {
			return
		}
		require.True(t, strings.HasSuffix(strings.TrimSuffix(url, "/"), "/"+id.Account+"/"+id.Name))
		again, err := parseURL(fmt.Sprintf("https://sqs.%s.amazonaws.com/%s/%s", id.Region, id.Account, id.Name))
		require.NoError(t, err)
		require.Equal(t, id, again)
	})
}

// FuzzRedrivePolicy checks that a queue waits for the dead-letter queue of the policy that is sent.
func FuzzRedrivePolicy(f *testing.F) {
	f.Add(`{"deadLetterTargetArn":"arn:aws:sqs:us-west-2:123456789012:failed"}` + "\n# from a template")
	f.Add("\ufeff" + `{"deadLetterTargetArn":"a"}`)
	f.Fuzz(func(t *testing.T, typed string) {
		needs := func(policy string) []string {
			return deadLetterQueue(&sqsv1.Queue{Spec: sqsv1.QueueSpec{RedrivePolicy: &policy}})
		}
		sent, _ := desired.JSON().Parse(typed)
		require.Equal(t, needs(sent), needs(typed))
	})
}
