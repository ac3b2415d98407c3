package cli

import (
	"errors"
	"slices"

	"github.com/spf13/pflag"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/cluster"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

// app reaches the cluster that kubectl's flags name. Nothing is read until a command asks.
type app struct {
	rules     *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
}

func newApp(flags *pflag.FlagSet) *app {
	a := &app{rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	kubectl := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	kubectl.StringVar(&a.rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "The kubeconfig file to use")
	clientcmd.BindOverrideFlags(&a.overrides, kubectl, names)
	// All of them work; listing all would bury each command's own.
	shown := []string{clientcmd.RecommendedConfigPathFlag, clientcmd.FlagContext, clientcmd.FlagNamespace}
	kubectl.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !slices.Contains(shown, flag.Name) })
	flags.AddFlagSet(kubectl)
	return a
}

func (a *app) kubeconfig() clientcmd.ClientConfig {
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(a.rules, &a.overrides)
}

// restConfig sets no rate limit: the API server has its own, and ours would only slow large clusters.
func (a *app) restConfig() (*rest.Config, error) {
	config, err := a.kubeconfig().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: pass --kubeconfig or set KUBECONFIG")
	} else if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.UserAgent = "otelkeeper/" + version.Version
	return config, nil
}

// client returns a client that caches nothing and knows our kinds.
func (a *app) client() (client.Client, error) {
	config, err := a.restConfig()
	if err != nil {
		return nil, err
	}
	return client.New(config, client.Options{Scheme: cluster.Scheme()})
}

// clients returns that client, and one that tells what the API server offers.
func (a *app) clients() (client.Client, *discovery.DiscoveryClient, error) {
	config, err := a.restConfig()
	if err != nil {
		return nil, nil, err
	}
	c, err := client.New(config, client.Options{Scheme: cluster.Scheme()})
	if err != nil {
		return nil, nil, err
	}
	server, err := discovery.NewDiscoveryClientForConfig(config)
	return c, server, err
}

// namespace returns that of --namespace, or else of the current context, or else "default".
func (a *app) namespace() string {
	if namespace, _, err := a.kubeconfig().Namespace(); err == nil {
		return namespace
	}
	return "default" // A kubeconfig that cannot be read is reported by whoever needs the cluster.
}

// namespaceFlag returns the value of --namespace, which is empty if it was not given.
func (a *app) namespaceFlag() string { return a.overrides.Context.Namespace }
