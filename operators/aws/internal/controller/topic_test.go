package controller_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	core "github.com/quintet-operators/quintet/operators/aws/api/core/v1alpha1"
	snsv1 "github.com/quintet-operators/quintet/operators/aws/api/sns/v1alpha1"
	"github.com/quintet-operators/quintet/operators/aws/sim"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/shared/testkit"
)

func teamTag() []core.Tag { return []core.Tag{{Key: "team", Value: "shop"}} }

func newTopic(name string, annotations ...string) *snsv1.Topic {
	return &snsv1.Topic{ObjectMeta: named(name, annotations...), Spec: snsv1.TopicSpec{Name: name, DisplayName: new("Shop"), Tags: teamTag()}}
}

func topicStory(kit *testkit.World) testkit.Story {
	w, topic := withAWS(kit), newTopic("orders")
	w.seed("Topic", "orders-2", nil, pairs("team", "shop"))
	return testkit.Story{
		Object: topic, Snapshot: w.snapshot, Secrets: []string{secretKey},
		Edits: []func(){func() {
			w.Edit(topic, func() { topic.Spec.DisplayName, topic.Spec.Tags = nil, []core.Tag{{Key: "team", Value: "web"}} })
		}},
		Spoil: func() string {
			topic.Spec.Tags = append(teamTag(), core.Tag{Key: "team", Value: "web"})
			return "spec.tags"
		},
	}
}

func TestTopicSurvivesEveryCrash(t *testing.T) { suite.Sweep(t, topicStory) }

func TestTopicSpeaksTheOperatingLanguage(t *testing.T) { suite.Conformance(t, topicStory) }

func TestEveryTopicFieldIsAppliedAndThenReset(t *testing.T) {
	w, role, rate := newWorld(t), new(otherRole), new("50")
	topic := &snsv1.Topic{ObjectMeta: named("t"), Spec: snsv1.TopicSpec{
		Name: "t.fifo", FifoTopic: new("true"), ContentBasedDeduplication: new("true"), FifoThroughputScope: new("MessageGroup"),
		DisplayName: new("T"), Policy: policyFor("t"), DeliveryPolicy: new(`{"http": {}} # from a template`), KMSMasterKeyID: new("alias/t"),
		SignatureVersion: new("2"), TracingConfig: new("Active"),
		ApplicationFailureFeedbackRoleARN: role, ApplicationSuccessFeedbackRoleARN: role, ApplicationSuccessFeedbackSampleRate: rate,
		FirehoseFailureFeedbackRoleARN: role, FirehoseSuccessFeedbackRoleARN: role, FirehoseSuccessFeedbackSampleRate: rate,
		HTTPFailureFeedbackRoleARN: role, HTTPSuccessFeedbackRoleARN: role, HTTPSuccessFeedbackSampleRate: rate,
		LambdaFailureFeedbackRoleARN: role, LambdaSuccessFeedbackRoleARN: role, LambdaSuccessFeedbackSampleRate: rate,
		SQSFailureFeedbackRoleARN: role, SQSSuccessFeedbackRoleARN: role, SQSSuccessFeedbackSampleRate: rate,
	}}
	assert.Equal(t, []string{"CreateTopic"}, w.mutations(func() { w.bringUp(topic) }))
	wanted := pairs("FifoThroughputScope", "MessageGroup", "ContentBasedDeduplication", "true", "DisplayName", "T",
		"DeliveryPolicy", `{"http":{}}`, "KmsMasterKeyId", "alias/t", "SignatureVersion", "2", "TracingConfig", "Active")
	for _, to := range []string{"Application", "Firehose", "HTTP", "Lambda", "SQS"} {
		wanted[to+"FailureFeedbackRoleArn"], wanted[to+"SuccessFeedbackRoleArn"], wanted[to+"SuccessFeedbackSampleRate"] = otherRole, otherRole, "50"
	}
	assert.Subset(t, w.resource("Topic", "t.fifo").Attributes, wanted)
	assert.Equal(t, []string{arnOf("sns", "t.fifo"), sim.Account, `{"http":{}}`}, []string{topic.Status.TopicARN, topic.Status.Owner, topic.Status.EffectiveDeliveryPolicy})
	w.requireAtRest()

	w.Edit(topic, func() { topic.Spec = snsv1.TopicSpec{Name: "t.fifo", FifoTopic: new("true")} })
	w.Settle()
	w.RequireReady(topic)
	w.seed("Topic", "new.fifo", pairs("SignatureVersion", "1", "TracingConfig", "PassThrough", "FifoThroughputScope", "Topic"), nil)
	reset, fresh := w.resource("Topic", "t.fifo").Attributes, w.resource("Topic", "new.fifo").Attributes
	assert.JSONEq(t, strings.ReplaceAll(fresh["Policy"], "new.fifo", "t.fifo"), *topic.Spec.Policy, "SNS's default is restored and initialized")
	assert.Contains(t, reset["Policy"], "__default_policy_ID")
	reset["TopicArn"], reset["Policy"] = fresh["TopicArn"], fresh["Policy"]
	assert.Equal(t, fresh, reset)
	w.requireAtRest()
}

func TestAnUnsupportedFieldStopsACreateButNotAnUpdate(t *testing.T) {
	w, old, fresh := newWorld(t), newTopic("old"), newTopic("fresh")
	old.Spec.DataProtectionPolicy, fresh.Spec.DataProtectionPolicy = new(""), new("{}")
	w.bringUp(old)
	w.Create(fresh)
	w.Edit(old, func() { old.Spec.DataProtectionPolicy, old.Spec.DisplayName = new("{}"), new("New") })
	w.Settle()
	w.RequireStalled(old, status.Unsupported, "spec.dataProtectionPolicy")
	w.RequireStalled(fresh, status.Unsupported, "spec.dataProtectionPolicy")
	assert.Equal(t, "New", w.resource("Topic", "old").Attributes["DisplayName"])
	assert.False(t, w.exists("Topic", "fresh"))
}

func TestATopicIsAdoptedByItsARN(t *testing.T) {
	w := newWorld(t)
	topic := &snsv1.Topic{ObjectMeta: adopting("arn", w.seed("Topic", "old.fifo", pairs("DisplayName", "Old"), pairs("team", "shop")))}
	assert.Equal(t, []string{"TagResource"}, w.mutations(func() { w.bringUp(topic) }))
	assert.Equal(t, snsv1.TopicSpec{
		Name: "old.fifo", FifoTopic: new("true"), ContentBasedDeduplication: new("false"), DisplayName: new("Old"), Tags: teamTag(),
		Policy: new(w.resource("Topic", "old.fifo").Attributes["Policy"]),
	}, topic.Spec)
}

func TestARestartWithManyTopicsStaysWithinTheQuotaOfTagCalls(t *testing.T) {
	w := newWorld(t)
	var topics []driver.Object
	for i := range 25 {
		topics = append(topics, newTopic(fmt.Sprint("t", i)))
	}
	w.bringUp(topics...)
	w.Clock.Step(resyncAndJitter)
	w.Restart()
	w.RequireQuiet(w.Settle)

	w.aws.Refuse("ListTagsForResource", "Throttling", "Rate exceeded")
	w.Reconcile(topics[0])
	w.RequireReconciling(topics[0], status.RateLimited)
}
