// Package ownmetrics sends the bridge's CPU time and memory where the OpAMP server asks.
package ownmetrics

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"syscall"
	"time"

	"github.com/open-telemetry/opamp-go/protobufs"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/metric"
	sdk "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
)

// Start begins to export over OTLP/HTTP, at once and then each minute, until stop is called.
// Failed exports go to the OpenTelemetry error handler.
func Start(
	ctx context.Context, to *protobufs.TelemetryConnectionSettings, identity map[string]string,
) (stop func(context.Context) error, err error) {
	options, err := exporterOptions(to)
	if err != nil {
		return nil, err
	}
	exporter, err := otlpmetrichttp.New(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("create the exporter: %w", err)
	}
	var attributes []attribute.KeyValue
	for key, value := range identity {
		attributes = append(attributes, attribute.String(key, value))
	}
	provider := sdk.NewMeterProvider(
		sdk.WithResource(resource.NewSchemaless(attributes...)),
		sdk.WithReader(sdk.NewPeriodicReader(exporter)),
	)
	meter := provider.Meter("otelkeeper-bridge")
	_, cpuErr := meter.Float64ObservableCounter("process.cpu.time", metric.WithUnit("s"), metric.WithFloat64Callback(observeCPU))
	_, memoryErr := meter.Int64ObservableGauge("process.memory.physical_usage",
		metric.WithUnit("By"), metric.WithInt64Callback(observeMemory))
	if err := errors.Join(cpuErr, memoryErr); err != nil {
		return nil, errors.Join(err, provider.Shutdown(ctx))
	}
	go func() {
		if err := provider.ForceFlush(ctx); err != nil && ctx.Err() == nil {
			otel.Handle(err)
		}
	}()
	return provider.Shutdown, nil
}

func exporterOptions(to *protobufs.TelemetryConnectionSettings) ([]otlpmetrichttp.Option, error) {
	u, err := url.Parse(to.GetDestinationEndpoint())
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("destination_endpoint must be an http or https URL")
	}
	if u.Path == "" {
		u.Path = "/v1/metrics"
	}
	headers := map[string]string{}
	for _, header := range to.GetHeaders().GetHeaders() {
		headers[header.GetKey()] = header.GetValue()
	}
	options := []otlpmetrichttp.Option{otlpmetrichttp.WithEndpointURL(u.String()), otlpmetrichttp.WithHeaders(headers)}
	if u.Scheme == "http" {
		return options, nil
	}
	config, err := tlsConfig(to)
	return append(options, otlpmetrichttp.WithTLSClientConfig(config)), err
}

func tlsConfig(to *protobufs.TelemetryConnectionSettings) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: to.GetTls().GetInsecureSkipVerify()} // The server's choice.
	if authorities := to.GetTls().GetCaPemContents(); authorities != "" {
		config.RootCAs = x509.NewCertPool()
		if system, err := x509.SystemCertPool(); err == nil && to.GetTls().GetIncludeSystemCaCertsPool() {
			config.RootCAs = system
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(authorities)) {
			return nil, errors.New("tls.ca_pem_contents holds no certificate")
		}
	}
	if own := to.GetCertificate(); len(own.GetCert()) > 0 {
		pair, err := tls.X509KeyPair(own.GetCert(), own.GetPrivateKey())
		if err != nil {
			return nil, fmt.Errorf("certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func observeCPU(_ context.Context, observer metric.Float64Observer) error {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		return fmt.Errorf("read CPU time: %w", err)
	}
	for state, spent := range map[string]syscall.Timeval{"user": usage.Utime, "system": usage.Stime} {
		observer.Observe(time.Duration(spent.Nano()).Seconds(), metric.WithAttributes(attribute.String("state", state)))
	}
	return nil
}

func observeMemory(_ context.Context, observer metric.Int64Observer) error {
	data, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return fmt.Errorf("read memory use: %w", err)
	}
	var total, resident int64
	if _, err := fmt.Sscan(string(data), &total, &resident); err != nil {
		return fmt.Errorf("read memory use: %w", err)
	}
	observer.Observe(resident * int64(os.Getpagesize()))
	return nil
}
