package controller_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/quintet-operators/quintet/operators/aws/api/core/v1alpha1"
	secretsv1 "github.com/quintet-operators/quintet/operators/aws/api/secretsmanager/v1alpha1"
	"github.com/quintet-operators/quintet/operators/aws/sim"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/shared/testkit"
)

func newSource(value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: named("source"), Data: map[string][]byte{"value": []byte(value)}}
}

func newSecret(name string, annotations ...string) *secretsv1.Secret {
	return &secretsv1.Secret{ObjectMeta: named(name, annotations...), Spec: secretsv1.SecretSpec{
		Name: name, Description: new("for the shop"), Tags: teamTag(), SecretString: &core.SecretKeyReference{Name: "source", Key: "value"},
	}}
}

func (w *world) setSource(value string) {
	source := newSource("")
	w.Edit(source, func() { source.Data["value"] = []byte(value) })
}

func (w *world) secretValue(name string) string {
	return w.resource("Secret", name).Attributes["SecretString"]
}

func (w *world) putVersion(name, value string) {
	w.drift("Secret", name, func(r *sim.Resource) { r.Attributes["VersionId"], r.Attributes["SecretString"] = "of "+value, value })
}

func secretStory(kit *testkit.World) testkit.Story {
	w, s := withAWS(kit), newSecret("password")
	s.Spec.ReplicaRegions = []secretsv1.Replica{{Region: "eu-west-1"}}
	w.Create(newSource("correct-horse"))
	w.seed("Secret", "password-2", nil, pairs("team", "shop"))
	return testkit.Story{
		Object: s, Snapshot: w.snapshot, Secrets: []string{secretKey, "correct-horse"},
		Edits: []func(){func() {
			w.setSource("battery-staple")
			w.Edit(s, func() { s.Spec.Description = nil })
		}},
		Spoil: func() string {
			s.Spec.RecoveryWindowInDays = new(int64(3))
			return "spec.recoveryWindowInDays"
		},
	}
}

func TestSecretSurvivesEveryCrash(t *testing.T) { suite.Sweep(t, secretStory) }

func TestSecretSpeaksTheOperatingLanguage(t *testing.T) { suite.Conformance(t, secretStory) }

func TestASecretGetsAVersionOnlyWhenTheValuesDiffer(t *testing.T) {
	w, s, source := newWorld(t), newSecret("s"), newSource("first\n")
	w.Create(source)
	assert.Equal(t, []string{"DescribeSecret", "CreateSecret", "DescribeSecret"}, w.actions(func() { w.bringUp(s) }))
	assert.Equal(t, "first\n", w.secretValue("s"), "a value is never trimmed")
	assert.Equal(t, []string{"DescribeSecret"}, w.actions(w.resync), "at rest the value is not read")

	w.Edit(source, func() { source.Labels = pairs("only", "metadata") })
	assert.Empty(t, w.mutations(w.Settle))

	for _, value := range []string{"second", "first\n"} {
		w.setSource(value)
		assert.Equal(t, []string{"PutSecretValue"}, w.mutations(w.Settle))
		assert.Equal(t, value, w.secretValue("s"))
	}

	w.putVersion("s", "by hand")
	assert.Equal(t, []string{"DriftRepaired"}, reasons(w.Measure(w.resync)))
	assert.Equal(t, "first\n", w.secretValue("s"))
	w.RequireReady(s)
	r := w.resource("Secret", "s")
	assert.Equal(t, []string{r.ARN, r.Attributes["VersionId"]}, []string{s.Status.ID, s.Status.VersionID})
	w.Refresh(source)
	assert.Equal(t, fmt.Sprintf("%s/%s/value", source.UID, source.ResourceVersion), s.Status.SourceVersion, "nothing is derived from the value")
}

func TestRotationOutranksASourceThatHasNotChanged(t *testing.T) {
	w, s := newWorld(t), newSecret("s")
	w.Create(newSource("initial"))
	w.bringUp(s)
	w.drift("Secret", "s", func(r *sim.Resource) { r.Attributes["RotationEnabled"] = "true" })
	w.putVersion("s", "rotated")
	w.resync()
	w.Move()
	w.Settle()
	assert.Equal(t, "rotated", w.secretValue("s"))
	w.setSource("reset")
	w.Settle()
	assert.Equal(t, "reset", w.secretValue("s"))
}

func TestTakeoverAndAdoptWriteNoValue(t *testing.T) {
	w, inherited := newWorld(t), newSecret("inherited")
	theirs := pairs("SecretString", "theirs", "VersionId", "v1", "Description", "for the shop")
	inherited.Finalizers = []string{"finalizers.secretsmanager.services.k8s.aws/Secret"}
	adopter := &secretsv1.Secret{ObjectMeta: adopting("id", w.seed("Secret", "adopted", theirs, pairs("team", "shop"))), Spec: newSecret("adopted").Spec}
	w.Create(newSource("ours"), inherited, adopter)
	w.leaveAsACK(inherited, fmt.Sprintf(`"id": %q`, w.seed("Secret", "inherited", theirs, pairs("team", "shop"))))

	allow := w.aws.Refuse("TagResource", "AccessDeniedException", "not yet")
	w.Settle()
	allow()
	assert.Equal(t, []string{"TagResource", "TagResource"}, w.mutations(w.Settle))
	w.RequireReady(inherited, adopter)
	assert.Equal(t, []string{"theirs", "theirs"}, []string{w.secretValue("inherited"), w.secretValue("adopted")})
	assert.NotContains(t, fmt.Sprint(adopter), "theirs")
	w.requireAtRest()

	w.setSource("changed")
	w.Settle()
	assert.Equal(t, []string{"changed", "changed"}, []string{w.secretValue("inherited"), w.secretValue("adopted")})
}

func TestTheARNOfAnEarlierSecretAdoptsNoLaterOne(t *testing.T) {
	w := newWorld(t)
	s := &secretsv1.Secret{ObjectMeta: adopting("id", arnOf("secretsmanager", "secret:s-AbCdEf"))}
	w.seed("Secret", "s", nil, nil)
	w.Create(s)
	assert.Empty(t, w.mutations(w.Settle))
	w.RequireStalled(s, status.InvalidSpec, "adoption-fields", "s-AbCdEf")
}

func TestASecretThatIsDeletedAndAppliedAgainIsRestored(t *testing.T) {
	w, first, second := newWorld(t), newSecret("s"), newSecret("s")
	w.Create(newSource("before"))
	w.bringUp(first)
	w.remove(first)
	assert.Equal(t, "30", w.resource("Secret", "s").Attributes["RecoveryWindowInDays"])
	w.setSource("after")
	assert.Equal(t, []string{"RestoreSecret", "PutSecretValue"}, w.mutations(func() { w.bringUp(second) }))
	assert.Equal(t, first.Status.ID, second.Status.ID)
	assert.Equal(t, "after", w.secretValue("s"))
}

func TestSomeoneElsesDeletedSecretIsNotRestored(t *testing.T) {
	w, s := newWorld(t), newSecret("s")
	w.seed("Secret", "s", pairs("DeletedDate", "1700000000"), nil)
	w.Create(newSource("a-value"), s)
	assert.Empty(t, w.mutations(w.Settle))
	w.RequireStalled(s, status.Conflict)
}

func TestTheRecoveryWindowIsHonoured(t *testing.T) {
	w, week, forced := newWorld(t), newSecret("week"), newSecret("forced")
	week.Spec.RecoveryWindowInDays, forced.Spec.RecoveryWindowInDays = new(int64(7)), new(int64(0))
	source := newSource("a-value")
	w.Create(source)
	w.bringUp(week, forced)
	w.Delete(source)
	w.remove(week)
	w.remove(forced)
	assert.Equal(t, "7", w.resource("Secret", "week").Attributes["RecoveryWindowInDays"])
	assert.False(t, w.exists("Secret", "forced"))
}

func TestReplicasAndTheKeyFollowTheSpec(t *testing.T) {
	w, s := newWorld(t), newSecret("s")
	s.Spec.SecretString, s.Spec.KMSKeyID = nil, new("alias/s")
	s.Spec.ReplicaRegions = []secretsv1.Replica{{Region: "eu-west-1"}, {Region: "ap-south-1", KMSKeyID: "alias/a"}}
	w.bringUp(s)
	assert.Equal(t, pairs("Description", "for the shop", "KmsKeyId", "alias/s", "Replica/eu-west-1", "", "Replica/ap-south-1", "alias/a"), w.resource("Secret", "s").Attributes)
	w.requireAtRest()

	w.Edit(s, func() {
		s.Spec.KMSKeyID, s.Spec.ReplicaRegions = nil, []secretsv1.Replica{{Region: "ap-south-1", KMSKeyID: "alias/b"}}
	})
	w.Settle()
	w.RequireReady(s)
	assert.Equal(t, pairs("Description", "for the shop", "Replica/ap-south-1", "alias/b"), w.resource("Secret", "s").Attributes)
	assert.Equal(t, []secretsv1.ReplicaStatus{{Region: "ap-south-1", KMSKeyID: "alias/b", Status: "InSync", StatusMessage: "Replication succeeded"}}, s.Status.ReplicationStatus)
	w.requireAtRest()
	assert.Equal(t, []string{"RemoveRegionsFromReplication", "DeleteSecret"}, w.mutations(func() { w.remove(s) }))
}

func TestAReplicaThatAWSCouldNotMakeIsReported(t *testing.T) {
	w, s := newWorld(t), newSecret("s")
	s.Spec.SecretString, s.Spec.ReplicaRegions = nil, []secretsv1.Replica{{Region: "eu-west-1"}}
	state := "InProgress"
	w.Serve("*.amazonaws.com", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		w.aws.ServeHTTP(reply, r)
		maps.Copy(rw.Header(), reply.Header())
		rw.Header().Del("Content-Length")
		rw.WriteHeader(reply.Code)
		_, _ = io.WriteString(rw, strings.ReplaceAll(reply.Body.String(), "InSync", state))
	}))
	w.bringUp(s)

	state = "Failed"
	w.Advance(time.Minute) // well before the resync
	w.RequireReconciling(s, status.RemoteError, "spec.replicaRegions", "eu-west-1 failed")
}

func TestAMissingSourceRecoversAndAnUnfitOneStalls(t *testing.T) {
	w, s := newWorld(t), newSecret("s")
	w.Create(s)
	w.Reconcile(s)
	w.RequireReconciling(s, status.DependencyNotReady, "spec.secretString", "does not exist")
	assert.Equal(t, metav1.ConditionTrue, w.Condition(s, core.ConditionRecoverable).Status)

	typed := newSource("a-value")
	typed.Type = "example.com/token"
	w.Create(typed)
	w.Reconcile(s)
	w.RequireStalled(s, status.InvalidSpec, "only Opaque")
	w.Delete(typed)

	w.Create(newSource(""))
	w.Reconcile(s)
	w.RequireReconciling(s, status.DependencyNotReady, `no value under the key "value"`)
	for _, unfit := range []string{"\xff\xfe", strings.Repeat("x", 65537)} {
		w.setSource(unfit)
		w.Reconcile(s)
		w.RequireStalled(s, status.InvalidSpec, "UTF-8 text of at most 65536 bytes")
	}
	assert.Empty(t, w.aws.Resources())
	w.setSource("a-value")
	w.Settle()
	w.RequireReady(s)
}

func TestAValueThatAWSEchoesIsNotShown(t *testing.T) {
	w, s := newWorld(t), newSecret("s")
	w.aws.Refuse("CreateSecret", "ValidationException", "Value 'correct-horse' is not allowed")
	w.Create(newSource("correct-horse"), s)
	w.Reconcile(s)
	w.RequireReconciling(s, status.RemoteError, "Value '[redacted]' is not allowed")
	assert.NotContains(t, fmt.Sprint(w.Logs(), w.Events()), "correct-horse")
}
