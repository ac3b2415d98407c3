package inject

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const (
	goExecutableKey = prefix + "otel-go-auto-target-exe"
	goExecutableVar = "OTEL_GO_AUTO_TARGET_EXE"
	kernelDebugPath = "/sys/kernel/debug"
)

var golang = language{
	name: Go, field: "go", resourcesField: "resourceRequirements",
	containersKey: prefix + "go-container-names",
	container:     agentName,
	cpu:           "50m", memory: "64Mi",
	defaultImage: func(s images.Set) string { return s.Go },
	section: func(s *v1alpha1.InstrumentationSpec) section {
		sec := runtimeSection(s.Go.Runtime)
		sec.SecurityContext = s.Go.SecurityContext
		return sec
	},
	inject: injectGo,
}

// injectGo adds the eBPF agent, which watches the application from a container of its own.
func injectGo(j *job) {
	if problem := j.goRefusal(); problem != nil {
		j.report(problem)
		return
	}
	app, sec := j.targets[0], &j.Source.section
	volume := j.freeVolumeName("kernel-debug")
	hostPath := &corev1.HostPathVolumeSource{Path: kernelDebugPath}
	j.volumes = append(j.volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{HostPath: hostPath}})
	privileged := &corev1.SecurityContext{Privileged: new(true), RunAsUser: new(int64(0))}
	agent := j.newTarget(&corev1.Container{
		Name: j.agent, Image: sec.Image, ImagePullPolicy: j.Source.common.PullPolicy, Resources: j.resources(sec.Resources),
		SecurityContext: j.withUser(cmp.Or(sec.SecurityContext, privileged), nonRootUser),
		VolumeMounts:    []corev1.VolumeMount{{Name: volume, MountPath: kernelDebugPath}},
	}, added)
	if executable := j.pod.Annotations[goExecutableKey]; executable != "" {
		agent.env.add(literal(goExecutableVar, kube.EscapeEnvPart(executable)))
	}
	// The agent reports for the application, so it takes over how that describes itself.
	agent.env.copyFrom(app.env, serviceNameVar, serviceNameVar)
	agent.env.copyFrom(app.env, attributesVar, attributesVar)
	j.mountTLS(agent)
	j.configure(agent, app.Container, runtimeEnv{})
	j.containers = append(j.containers, agent)
	// Sharing the host's processes already shows the application's, and excludes the other setting.
	j.shareProcesses = !j.pod.Spec.HostPID
	j.done = []string{app.Name}
}

func (j *job) goRefusal() *Problem {
	namesExecutable := j.pod.Annotations[goExecutableKey] != "" ||
		hasVariable(j.Source.section.Env, goExecutableVar) ||
		hasVariable(j.Source.common.Env, goExecutableVar)
	shares := j.pod.Spec.ShareProcessNamespace
	switch {
	case len(j.targets) > 1:
		return NewProblem(ReasonContainersRequired,
			"the agent watches one container: name just one in annotation %sgo-container-names", prefix)
	case j.isInit(j.targets[0]):
		return NewProblem(ReasonPodConflict, "%s is an init container: name a regular one", j.targets[0].Name)
	case shares != nil && !*shares && !j.pod.Spec.HostPID:
		return NewProblem(ReasonPodConflict, "the agent must see the application's process: remove shareProcessNamespace: false")
	case !namesExecutable:
		return NewProblem(ReasonExecutableRequired, "give the path of the program in annotation %s", goExecutableKey)
	}
	return nil
}
