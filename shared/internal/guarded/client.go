package guarded

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/quintet-operators/quintet/shared/internal/echo"
	"github.com/quintet-operators/quintet/shared/plan"
)

// Client declares each write with plan.Do, as a quiet change, and notes the version that it
// wrote. Apply and DeleteAllOf name no single object, so they need a Do of the caller's.
func Client(live client.WithWatch) client.Client {
	write := func(ctx context.Context, verb, subresource string, obj client.Object, send func(context.Context) error) error {
		gvk, err := live.GroupVersionKindFor(obj)
		if err != nil {
			return err
		}
		change := plan.Change{Verb: verb, Kind: gvk.Kind, Name: obj.GetName(), Quiet: true}
		if subresource != "" {
			change.Kind += "/" + subresource
		}
		return plan.Do(ctx, change, func(ctx context.Context) error {
			if err := send(ctx); err != nil {
				return err
			}
			if verb == plan.Delete {
				echo.Note(ctx, echo.Deleted(obj))
			} else {
				echo.Note(ctx, echo.Of(obj))
			}
			return nil
		})
	}
	return interceptor.NewClient(live, interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			return write(ctx, plan.Create, "", obj, func(ctx context.Context) error { return c.Create(ctx, obj, opts...) })
		},
		Update: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.UpdateOption) error {
			return write(ctx, plan.Update, "", obj, func(ctx context.Context) error { return c.Update(ctx, obj, opts...) })
		},
		Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			return write(ctx, plan.Update, "", obj, func(ctx context.Context) error { return c.Patch(ctx, obj, patch, opts...) })
		},
		Delete: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			return write(ctx, plan.Delete, "", obj, func(ctx context.Context) error { return c.Delete(ctx, obj, opts...) })
		},
		SubResourceCreate: func(ctx context.Context, c client.Client, name string, obj, sub client.Object, opts ...client.SubResourceCreateOption) error {
			return write(ctx, plan.Create, name, obj, func(ctx context.Context) error {
				return c.SubResource(name).Create(ctx, obj, sub, opts...)
			})
		},
		SubResourceUpdate: func(ctx context.Context, c client.Client, name string, obj client.Object, opts ...client.SubResourceUpdateOption) error {
			return write(ctx, plan.Update, name, obj, func(ctx context.Context) error {
				return c.SubResource(name).Update(ctx, obj, opts...)
			})
		},
		SubResourcePatch: func(ctx context.Context, c client.Client, name string, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
			return write(ctx, plan.Update, name, obj, func(ctx context.Context) error {
				return c.SubResource(name).Patch(ctx, obj, patch, opts...)
			})
		},
	})
}
