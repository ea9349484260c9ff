package cloud

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/shared/driver"
)

// Report sets the condition of one part of an object from the error of its step, and returns that error explained.
func Report(ctx context.Context, obj driver.Object, condition, whenTrue, whenFailed string, err error) error {
	err = Explain(ctx, err, whenFailed)
	if err == nil {
		driver.SetCondition(obj, condition, metav1.ConditionTrue, whenTrue, "")
		return nil
	}
	outcome := driver.Classify(ctx, err)
	driver.SetCondition(obj, condition, metav1.ConditionFalse, outcome.Reason, outcome.Message)
	return err
}
