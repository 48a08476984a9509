package api

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/fleet"
)

// metrics take their labels from the routes, the error codes and the tenants file, and never from a request.
type metrics struct {
	registry                                     *prometheus.Registry
	requests, errors, tenantRequests, runSeconds *prometheus.CounterVec
	durations                                    *prometheus.HistogramVec
}

func newMetrics(shells *fleet.Fleet, node *admit.Node) *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("nacred_", m.registry))
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.requests = counters("requests_total", "Requests answered.", "route", "status")
	m.errors = counters("errors_total", "Requests that failed.", "code")
	m.tenantRequests = counters("tenant_requests_total", "Requests of each tenant.", "tenant")
	m.runSeconds = counters("tenant_run_seconds_total", "Time that each tenant's calls of /run have run for.", "tenant")
	m.durations = with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
	}, []string{"route"})

	gauge := func(name, help string, value func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	counter := func(name, help string, value func() int64) {
		with.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("resident_shells", "Shells in memory.", func() int64 { return shells.Stats().Resident })
	counter("shell_loads_total", "Shells read into memory.", func() int64 { return shells.Stats().Loads })
	counter("shell_evictions_total", "Shells sent out of memory.", func() int64 { return shells.Stats().Evictions })
	counter("shell_expiries_total", "Shells removed for want of use.", func() int64 { return shells.Stats().Expired })
	counter("commits_total", "Saves of a shell's changes.", func() int64 { return shells.Stats().Commits })
	counter("commit_failures_total", "Saves that failed.", func() int64 { return shells.Stats().FailedCommits })
	counter("written_bytes_total", "Bytes written to the store.", func() int64 { return shells.Stats().Bytes })
	gauge("memory_used_bytes", "Memory that tenants are charged for.", func() int64 { return node.Stats().MemoryUsed })
	gauge("memory_limit_bytes", "The tenants' part of the memory budget.", func() int64 { return node.Stats().MemoryLimit })
	counter("memory_stops_total", "Times that the budget stopped a shell's runs.", func() int64 { return int64(node.Stats().StoppedForMemory) })
	gauge("waiting_processes", "Processes that want a processor.", func() int64 { return int64(node.Stats().Waiting) })
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) observe(route, tenant string, status int, p *problem, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
	if tenant != "" {
		m.tenantRequests.WithLabelValues(tenant).Inc()
	}
	if p != nil {
		m.errors.WithLabelValues(string(p.Code)).Inc()
	}
}

func (m *metrics) ran(tenant string, took time.Duration) {
	m.runSeconds.WithLabelValues(tenant).Add(took.Seconds())
}
