package pool

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/quintet-operators/quintet/operators/bootc/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
)

// gauges sums over the pools when it is scraped, since metrics carry no object's name.
type gauges struct {
	nodes, nextCheck *prometheus.Desc

	mu     sync.Mutex
	states map[string]map[string]int
	checks map[string]time.Time
}

func newGauges(env driver.Env) *gauges {
	operator := prometheus.Labels{"operator": env.Name}
	g := &gauges{
		nodes: prometheus.NewDesc("quintet_bootc_nodes", "Members of all pools, by state.", []string{"state"}, operator),
		nextCheck: prometheus.NewDesc("quintet_bootc_next_tag_check_timestamp_seconds",
			"When the next tag of any pool is looked up.", nil, operator),
		states: map[string]map[string]int{}, checks: map[string]time.Time{},
	}
	env.Metrics.MustRegister(g)
	return g
}

func (g *gauges) setStates(pool string, states map[string]int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.states[pool] = states
}

// setNextCheck takes the zero time for never.
func (g *gauges) setNextCheck(pool string, at time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.checks[pool] = at
}

func (g *gauges) forget(pool string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.states, pool)
	delete(g.checks, pool)
}

func (g *gauges) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- g.nodes
	descriptions <- g.nextCheck
}

func (g *gauges) Collect(metrics chan<- prometheus.Metric) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, state := range desired.States() {
		total := 0
		for _, states := range g.states {
			total += states[state]
		}
		metrics <- prometheus.MustNewConstMetric(g.nodes, prometheus.GaugeValue, float64(total), state)
	}
	var next time.Time
	for _, at := range g.checks {
		if !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	if !next.IsZero() {
		metrics <- prometheus.MustNewConstMetric(g.nextCheck, prometheus.GaugeValue, float64(next.Unix()))
	}
}
