package controller_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	snsv1 "github.com/quintet-operators/quintet/operators/aws/api/sns/v1alpha1"
	"github.com/quintet-operators/quintet/operators/aws/sim"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/shared/testkit"
)

const (
	inbox   = "arn:aws:sqs:" + region + ":" + sim.Account + ":inbox"
	mailbox = "someone@example.com"
)

// newSubscription subscribes the queue inbox to a Topic.
func newSubscription(name, topic string, annotations ...string) *snsv1.Subscription {
	return &snsv1.Subscription{
		ObjectMeta: named(name, annotations...),
		Spec:       snsv1.SubscriptionSpec{TopicRef: refTo(topic), Protocol: "sqs", Endpoint: new(inbox)},
	}
}

// subscriptionTo names a topic that no object manages.
func (w *world) subscriptionTo(topic string) *snsv1.Subscription {
	s := newSubscription("s", "")
	s.Spec.TopicRef, s.Spec.TopicARN = nil, new(w.seed("Topic", topic, nil, nil))
	return s
}

func (w *world) seedSubscription(topic, endpoint string, attributes ...string) string {
	return w.seed("Subscription", endpoint, pairs(append(attributes, "TopicArn", topic, "Protocol", "sqs")...), nil)
}

func subscriptionStory(kit *testkit.World) testkit.Story {
	w := withAWS(kit)
	s := w.subscriptionTo("orders")
	s.Spec.RawMessageDelivery = new("true")
	w.seedSubscription(*s.Spec.TopicARN, inbox+"-2")
	return testkit.Story{
		Object: s, Snapshot: w.snapshot, Secrets: []string{secretKey},
		Edits: []func(){func() {
			w.Edit(s, func() { s.Spec.RawMessageDelivery, s.Spec.FilterPolicy = nil, new(`{"kind": ["paid"]}`) })
		}},
		Spoil: func() string {
			s.Spec.Protocol = "pigeon"
			return "spec.protocol"
		},
	}
}

func TestSubscriptionSurvivesEveryCrash(t *testing.T) { suite.Sweep(t, subscriptionStory) }

func TestSubscriptionSpeaksTheOperatingLanguage(t *testing.T) {
	suite.Conformance(t, subscriptionStory)
}

func TestEverySubscriptionFieldIsAppliedAndThenReset(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	bare := *s.Spec.DeepCopy()
	w.bringUp(s)
	w.Edit(s, func() {
		// SNS takes a nested filter only after the scope has changed.
		s.Spec.FilterPolicy, s.Spec.FilterPolicyScope = new(`{"order": {"state": ["paid"]}}`), new("MessageBody")
		s.Spec.RawMessageDelivery, s.Spec.SubscriptionRoleARN = new("true"), new(otherRole)
		s.Spec.DeliveryPolicy, s.Spec.RedrivePolicy = new(`{"throttlePolicy": {}}`), new(`{"deadLetterTargetArn": "q"}`)
	})
	cost := w.Measure(w.Settle)
	w.RequireReady(s)
	assert.Equal(t, []string{"filterPolicy"}, cost.Mutations[0].Change.Fields)
	assert.Equal(t, []string{"filterPolicyScope"}, cost.Mutations[1].Change.Fields)
	assert.Subset(t, w.resource("Subscription", inbox).Attributes, pairs(
		"FilterPolicy", `{"order":{"state":["paid"]}}`, "FilterPolicyScope", "MessageBody", "RawMessageDelivery", "true",
		"SubscriptionRoleArn", otherRole, "DeliveryPolicy", `{"throttlePolicy":{}}`, "RedrivePolicy", `{"deadLetterTargetArn":"q"}`))
	w.requireAtRest()

	w.Edit(s, func() { s.Spec = bare })
	w.Settle()
	w.RequireReady(s)
	attributes := w.resource("Subscription", inbox).Attributes
	assert.Equal(t, "false", attributes["RawMessageDelivery"])
	for _, name := range []string{"FilterPolicy", "FilterPolicyScope", "SubscriptionRoleArn", "DeliveryPolicy", "RedrivePolicy"} {
		assert.NotContains(t, attributes, name)
	}
	w.Edit(s, func() { s.Spec.FilterPolicy = new("{}") })
	assert.Empty(t, w.mutations(w.Settle), "{} equals absent")
}

func TestASubscriptionWaitsForItsTopic(t *testing.T) {
	w, byRef, byARN := newWorld(t), newSubscription("by-ref", "t"), newSubscription("by-arn", "")
	byARN.Spec.TopicRef, byARN.Spec.TopicARN, byARN.Spec.Endpoint = nil, new(arnOf("sns", "t")), new(inbox+"-2")
	w.Create(byRef, byARN)
	assert.Empty(t, w.mutations(w.Settle))
	w.RequireReconciling(byRef, status.DependencyNotReady, "spec.topicRef", w.Namespace+"/t does not exist")
	w.RequireReconciling(byARN, status.DependencyNotReady, "Topic does not exist")

	topic := newTopic("t")
	w.bringUp(topic)
	w.RequireReady(byRef, byARN)
	assert.Nil(t, byRef.Spec.TopicARN)
	assert.Equal(t, []string{sim.Account, "false", "true"}, []string{byRef.Status.Owner, byRef.Status.PendingConfirmation, byRef.Status.ConfirmationWasAuthenticated})

	w.remove(topic)
	w.remove(byRef)
	w.remove(byARN)
	assert.Empty(t, w.aws.Resources())
}

func TestASubscriptionCannotChangeItsIdentity(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	w.bringUp(s)
	original := *s.Spec.DeepCopy()
	for field, change := range map[string]func(){
		"spec.topicARN": func() { s.Spec.TopicARN = new(w.seed("Topic", "other", nil, nil)) },
		"spec.protocol": func() { s.Spec.Protocol = "lambda" },
		"spec.endpoint": func() { s.Spec.Endpoint = nil },
	} {
		w.Edit(s, change)
		assert.Empty(t, w.mutations(w.Settle))
		w.RequireStalled(s, status.InvalidSpec, field, "cannot change")
		w.Edit(s, func() { s.Spec = *original.DeepCopy() })
	}
}

func TestAnUnrecordedSubscriptionIsFoundAfterItsReferenceBreaks(t *testing.T) {
	w, topic, s := newWorld(t), newTopic("t", ack+"deletion-policy", "retain"), newSubscription("s", "t")
	w.bringUp(topic)
	w.Inject(testkit.KilledAndDown, testkit.Creates("Subscription"))
	w.Create(s)
	w.Settle()
	w.Delete(topic)
	w.remove(s)
	assert.False(t, w.exists("Subscription", inbox))
}

// throttledSubscription returns a Subscription whose first create was throttled.
func (w *world) throttledSubscription() *snsv1.Subscription {
	s := w.subscriptionTo("t")
	allow := w.aws.Refuse("Subscribe", "Throttled", "Rate exceeded")
	defer allow()
	w.Create(s)
	assert.Equal(w.T, 1, w.count("Subscribe", func() { w.Reconcile(s) }))
	return s
}

func TestAThrottledSubscriptionSurvivesACrashAfterItsNextCreate(t *testing.T) {
	w := newWorld(t)
	s := w.throttledSubscription()
	w.Inject(testkit.Killed, testkit.Creates("Subscription"))
	w.Settle()
	w.RequireReady(s)
	w.remove(s)
	assert.False(t, w.exists("Subscription", inbox))
}

func TestASubscriptionThatAppearsAfterAThrottleIsSomeoneElses(t *testing.T) {
	w := newWorld(t)
	s := w.throttledSubscription()
	w.seedSubscription(*s.Spec.TopicARN, inbox)
	w.Settle()
	w.RequireStalled(s, status.Conflict, "Resource already exists")
	w.Restart()
	w.Settle()
	assert.Empty(t, w.mutations(func() { w.remove(s) }))
}

func TestSomeoneElsesSubscriptionIsFoundOnAnyPageAndLeftAlone(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	for i := range 230 {
		w.seedSubscription(*s.Spec.TopicARN, fmt.Sprint(inbox, i))
	}
	w.seedSubscription(*s.Spec.TopicARN, inbox)
	w.Create(s)
	assert.Equal(t, 3, w.count("ListSubscriptionsByTopic", func() { w.Reconcile(s) }))
	w.RequireStalled(s, status.Conflict, "Resource already exists")
	assert.Empty(t, w.mutations(func() { w.remove(s) }))
}

func TestAPageThatRepeatsIsAnError(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	w.Serve("sns."+region+".amazonaws.com", http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(rw, "<ListSubscriptionsByTopicResponse><ListSubscriptionsByTopicResult><NextToken>again</NextToken>"+
			"</ListSubscriptionsByTopicResult></ListSubscriptionsByTopicResponse>")
	}))
	w.Create(s)
	w.Reconcile(s)
	w.RequireReconciling(s, status.RemoteError, "repeats a page")
}

func TestASubscriptionThatAnotherObjectRecordsIsNotOurs(t *testing.T) {
	w := newWorld(t)
	first := w.subscriptionTo("t")
	second := first.DeepCopy()
	second.Name, second.Finalizers = "second", []string{"finalizers.sns.services.k8s.aws/Subscription"}
	w.bringUp(first)
	w.Create(second)
	w.Settle()
	w.RequireStalled(second, status.Conflict, "managed by the object")
	assert.Empty(t, w.mutations(func() { w.remove(second) }))
}

func TestAnUnconfirmedSubscriptionWaitsAndSaysWhy(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	s.Spec.Protocol, s.Spec.Endpoint = "email", new(mailbox)
	w.Create(s)
	assert.Equal(t, []string{"Subscribe"}, w.mutations(w.Settle))
	w.RequireReconciling(s, "PendingConfirmation", "email endpoint has not confirmed")
	assert.Equal(t, "true", s.Status.PendingConfirmation)
	w.requireAtRest()

	w.Move()
	assert.Equal(t, []string{"Subscribe"}, w.mutations(w.Settle), "the one call that recovers its ARN")
	w.Refresh(s)
	assert.Equal(t, w.resource("Subscription", mailbox).ARN, s.Status.ACKResourceMetadata.ARN)

	w.drift("Subscription", mailbox, func(r *sim.Resource) { r.Attributes["PendingConfirmation"] = "false" })
	w.Advance(30 * time.Second)
	w.RequireReady(s)
}

func TestAnUnconfirmedSubscriptionIsLeftWithAnEvent(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	s.Spec.Protocol, s.Spec.Endpoint = "email", new(mailbox)
	w.Create(s)
	w.Reconcile(s)
	cost := w.Measure(func() { w.remove(s) })
	assert.Empty(t, cost.Mutations)
	assert.Equal(t, []string{"LeftPending"}, reasons(cost))
}

func TestASubscriptionIsAdoptedOrTakenOverWithNoChange(t *testing.T) {
	w := newWorld(t)
	inherited := w.subscriptionTo("t")
	topic := *inherited.Spec.TopicARN
	inherited.Finalizers = []string{"finalizers.sns.services.k8s.aws/Subscription"}
	adopter := &snsv1.Subscription{ObjectMeta: adopting("arn", w.seedSubscription(topic, inbox+"-2", "FilterPolicy", `{"a":["b"]}`))}
	w.Create(inherited, adopter)
	w.leaveAsACK(inherited, ackMetadata(w.seedSubscription(topic, inbox)))
	assert.Empty(t, w.mutations(w.Settle))
	w.RequireReady(inherited, adopter)
	assert.Equal(t, snsv1.SubscriptionSpec{
		TopicARN: &topic, Protocol: "sqs", Endpoint: new(inbox + "-2"), FilterPolicy: new(`{"a":["b"]}`), RawMessageDelivery: new("false"),
	}, adopter.Spec)
}

func TestAMaskedPasswordIsNoChangeOfEndpoint(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	s.Spec.Protocol, s.Spec.Endpoint = "https", new("https://shop:hunter22@example.com/hook")
	w.aws.Behave(sim.Behavior{ConfirmSubscriptions: true})
	w.bringUp(s)
	w.drift("Subscription", *s.Spec.Endpoint, func(r *sim.Resource) { r.Attributes["Endpoint"] = "https://shop:****@example.com/hook" })
	w.requireAtRest()
}

func TestATopicInAnotherRegionIsRefused(t *testing.T) {
	w := newWorld(t)
	s := w.subscriptionTo("t")
	s.Annotations[ack+"region"] = "eu-west-1"
	w.Create(s)
	w.Settle()
	w.RequireStalled(s, status.InvalidSpec, "spec.topicARN", "the topic is in "+region)
}

func TestPagesWithoutEndAreCutOff(t *testing.T) {
	w, pages := newWorld(t, "--reconcile-timeout=24h"), 0
	s := w.subscriptionTo("t")
	w.Serve("sns."+region+".amazonaws.com", http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		pages++
		_, _ = fmt.Fprintf(rw, "<ListSubscriptionsByTopicResponse><ListSubscriptionsByTopicResult><NextToken>%d</NextToken>"+
			"</ListSubscriptionsByTopicResult></ListSubscriptionsByTopicResponse>", pages)
	}))
	w.Create(s)
	w.Reconcile(s)
	w.RequireReconciling(s, status.RemoteError, "limit of 10000 pages")
	assert.Equal(t, 10_000, pages)
}
