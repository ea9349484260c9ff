package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// logs copies the log of each operator's Pod to a file while the Pod lives, since it goes with the Pod.
type logs struct {
	rig     *rig.Rig
	cluster kubernetes.Interface
	checked map[string]bool
}

func followLogs(ctx context.Context, r *rig.Rig) (*logs, error) {
	cluster, err := kubernetes.NewForConfig(r.Config)
	if err != nil {
		return nil, err
	}
	l := &logs{rig: r, cluster: cluster, checked: map[string]bool{}}
	go func() {
		for followed := map[string]bool{}; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			for _, pod := range operatorPods(ctx, r) {
				for _, container := range pod.Status.ContainerStatuses {
					file := fmt.Sprintf("%s.%d.pod.log", pod.Name, container.RestartCount)
					if !followed[file] && container.State.Waiting == nil {
						followed[file] = l.follow(ctx, &pod, file) == nil
					}
				}
			}
		}
	}()
	return l, nil
}

func operatorPods(ctx context.Context, r *rig.Rig) []corev1.Pod {
	var all []corev1.Pod
	for _, env := range r.Envs {
		var pods corev1.PodList
		if r.Client.List(ctx, &pods, env.Selector()) == nil {
			all = append(all, pods.Items...)
		}
	}
	return all
}

func (l *logs) follow(ctx context.Context, pod *corev1.Pod, name string) error {
	stream, err := l.cluster.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Follow: true}).Stream(ctx)
	if err != nil {
		return err
	}
	go func() {
		defer func() { _ = stream.Close() }()
		if file, err := os.Create(filepath.Join(l.rig.LogDir(), name)); err == nil {
			_, _ = io.Copy(file, stream) // The stream breaks when the Pod goes.
			_ = file.Close()
		}
	}()
	return nil
}

var refusal = regexp.MustCompile(`.*is forbidden: .*`)

// checkNoRefusal reads each log once. Call it before an uninstall, in which Helm takes away the
// roles of Pods that are still stopping.
func (l *logs) checkNoRefusal(context.Context) error {
	for _, env := range l.rig.Envs {
		files, err := filepath.Glob(filepath.Join(l.rig.LogDir(), "*"+env.Part().Name()+"-operator*.pod.log"))
		if err != nil {
			return err
		}
		read := 0
		for _, file := range files {
			if l.checked[file] {
				continue
			}
			l.checked[file] = true
			content, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			if line := refusal.Find(content); line != nil {
				return fmt.Errorf("%s: %s", filepath.Base(file), line)
			}
			read += len(content)
		}
		if read == 0 {
			return fmt.Errorf("no log of %s could be read", env.Part().Name())
		}
	}
	return nil
}
