package inject

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const dotNetHomeVar = "OTEL_DOTNET_AUTO_HOME"

var dotNet = language{
	name: DotNet, field: "dotnet", resourcesField: "resourceRequirements",
	containersKey: prefix + "dotnet-container-names",
	variantKey:    prefix + "otel-dotnet-auto-runtime", variants: []string{"linux-x64", "linux-musl-x64"},
	cpu: "50m", memory: "128Mi", barrier: "1.3.0", mountable: true,
	defaultImage: func(s images.Set) string { return s.DotNet },
	section:      func(s *v1alpha1.InstrumentationSpec) section { return runtimeSection(s.DotNet) },
	inject:       injectDotNet,
}

func injectDotNet(j *job) {
	configured := hasVariable(j.Source.section.Env, dotNetHomeVar)
	j.targets = slices.DeleteFunc(j.targets, func(t *target) bool {
		own := configured || t.env.isSet(dotNetHomeVar)
		if own {
			j.report(NewProblem(ReasonAlreadyInjected,
				"container %s gets %s, so it has an agent of its own: unset that to use ours", t.Name, dotNetHomeVar))
		}
		return own
	})
	at := mountPath(DotNet)
	profiler := at + "/" + profilerFolder(j.Source.Image, j.Variant) + "/OpenTelemetry.AutoInstrumentation.Native.so"
	listed := func(name, value string) runtimeVar {
		return runtimeVar{hook: hook{name: name, join: func(existing string) string { return joined(":", existing, value) }}}
	}
	j.injectFiles(agentFiles{folder: "/autoinstrumentation", env: runtimeEnv{vars: []runtimeVar{
		byDefault("CORECLR_ENABLE_PROFILING", "1"),
		byDefault("CORECLR_PROFILER", "{918728DD-259F-4A6A-AC2B-B85E1B658318}"),
		byDefault("CORECLR_PROFILER_PATH", profiler),
		listed("DOTNET_STARTUP_HOOKS", at+"/net/OpenTelemetry.AutoInstrumentation.StartupHook.dll"),
		listed("DOTNET_ADDITIONAL_DEPS", at+"/AdditionalDeps"),
		byDefault(dotNetHomeVar, at),
		listed("DOTNET_SHARED_STORE", at+"/store"),
	}}})
}

// profilerFolder names a folder that the image has. Images from 1.16 on have one that suits any
// processor; every amd64 image, old or new, has the one named for x64.
func profilerFolder(image, runtime string) string {
	version := release(kube.ParseImage(image).Tag)
	if version != nil && !version.LessThan(semver.MustParse("1.16.0")) {
		return strings.TrimSuffix(runtime, "-x64")
	}
	return runtime
}
