package inject

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// agentFiles describes an agent that is a set of files which the application's runtime loads.
type agentFiles struct {
	// folder is where they lie in the agent's image.
	folder string
	env    runtimeEnv
}

func mountPath(name Language) string { return "/otel-auto-instrumentation-" + string(name) }

func (j *job) mountsImage() bool { return j.Delivery == DeliveryImageVolume }

// injectFiles brings the files into the targets, and sets the variables that load them.
func (j *job) injectFiles(files agentFiles) {
	at := mountPath(j.Language)
	mount := j.agentMount(j.agent, at, files.folder)
	var attached []*target
	for _, t := range j.targets {
		fits := j.attach(t, []corev1.VolumeMount{mount})
		if fits {
			attached = append(attached, t)
		}
	}
	j.targets = attached
	for _, t := range j.targets {
		j.configure(t, t.Container, files.env)
	}
	j.deliver("cp", "-r", files.folder+"/.", at)
}

// agentMount returns a target's mount of a volume that is either an image or a copy of its folder.
func (j *job) agentMount(volume, at, folder string) corev1.VolumeMount {
	mount := corev1.VolumeMount{Name: volume, MountPath: at}
	if j.mountsImage() {
		mount.ReadOnly, mount.SubPath = true, relative(folder)
	}
	return mount
}

// deliver adds the agent's volume and, unless that is the image itself, the command that fills it.
func (j *job) deliver(command ...string) {
	if len(j.targets) == 0 {
		return
	}
	volume := j.Source.section.scratchVolume(j.agent)
	if j.mountsImage() {
		volume = j.imageVolume(j.agent, j.Source.Image)
	} else {
		j.addCopier(j.agent, j.Source.Image, command)
	}
	j.volumes = append(j.volumes, volume)
}

func (j *job) imageVolume(name, image string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{
		Image: &corev1.ImageVolumeSource{Reference: image, PullPolicy: j.Source.common.PullPolicy},
	}}
}

// addCopier adds an init container that runs before any target does.
func (j *job) addCopier(name, image string, command []string) {
	first := j.targets[0]
	copier := j.newTarget(&corev1.Container{
		Name: name, Image: image, ImagePullPolicy: j.Source.common.PullPolicy, Command: command,
		Resources:       j.resources(j.Source.section.Resources),
		SecurityContext: j.agentContext(first),
		VolumeMounts:    []corev1.VolumeMount{{Name: j.agent, MountPath: mountPath(j.Language)}},
	}, added)
	at := slices.Index(j.initContainers, first)
	if at < 0 {
		at = len(j.initContainers)
	}
	j.initContainers = slices.Insert(j.initContainers, at, copier)
}

// relative returns a folder of an image as a mount's subPath.
func relative(folder string) string { return path.Clean("/" + folder)[1:] }
