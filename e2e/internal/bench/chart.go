package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The layout of one of the chart's two panels, in pixels.
const (
	panelWidth, chartHeight  = 400, 290
	plotLeft, plotWidth      = 50, 320
	plotBottom, plotHeight   = 230, 190
	gridLines, legendSpacing = 4, 110
)

// Chart draws CPU per object and peak memory against the number of objects, as SVG.
func (r Results) Chart() string {
	var svg strings.Builder
	draw := func(format string, args ...any) { _, _ = fmt.Fprintf(&svg, format+"\n", args...) } // A Builder never fails.
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`, 2*panelWidth, chartHeight)
	draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	var operators []string
	for _, s := range r.Scale {
		if !slices.Contains(operators, s.Operator) {
			draw(`<text x="%d" y="%d" fill="%s">&#9679; %s</text>`, plotLeft+len(operators)*legendSpacing, chartHeight-10, colour(len(operators)), s.Operator)
			operators = append(operators, s.Operator)
		}
	}
	r.drawPanel(draw, 0, "CPU per object, ms", operators, ScaleResult.cpuEach)
	r.drawPanel(draw, panelWidth, "Peak memory, MiB", operators, func(s ScaleResult) float64 { return s.PeakMemory })
	draw(`</svg>`)
	return svg.String()
}

func (r Results) drawPanel(draw func(string, ...any), offset int, title string, operators []string, figure func(ScaleResult) float64) {
	var sizes []int
	var top float64
	for _, s := range r.Scale {
		sizes, top = append(sizes, s.Size), max(top, math.Ceil(figure(s)/gridLines)*gridLines)
	}
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	logOf := func(size int) float64 { return math.Log(float64(size) / float64(sizes[0])) }
	x := func(size int) float64 { return plotLeft + plotWidth*logOf(size)/max(logOf(sizes[len(sizes)-1]), 1) }
	y := func(value float64) float64 { return plotBottom - plotHeight*value/max(top, 1) }

	draw(`<g transform="translate(%d)"><text x="%d" y="22" font-weight="bold">%s</text>`, offset, plotLeft, title)
	for line := range gridLines + 1 {
		value := top * float64(line) / gridLines
		draw(`<path d="M%d %.0fh%d" stroke="#ddd"/><text x="%d" y="%.0f" text-anchor="end">%.0f</text>`, plotLeft, y(value), plotWidth, plotLeft-8, y(value)+4, value)
	}
	for _, size := range sizes {
		draw(`<text x="%.0f" y="%d" text-anchor="middle">%d</text>`, x(size), plotBottom+16, size)
	}
	draw(`<text x="%d" y="%d" text-anchor="middle">objects</text>`, plotLeft+plotWidth/2, plotBottom+32)
	for i, operator := range operators {
		var points []string
		for _, s := range r.Scale {
			if s.Operator == operator {
				points = append(points, fmt.Sprintf("%.0f,%.0f", x(s.Size), y(figure(s))))
				draw(`<circle cx="%.0f" cy="%.0f" r="3" fill="%s"/>`, x(s.Size), y(figure(s)), colour(i))
			}
		}
		draw(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, strings.Join(points, " "), colour(i))
	}
	draw(`</g>`)
}

func colour(i int) string {
	return []string{"#d55e00", "#7b3294", "#009e73", "#0072b2", "#555555"}[i%5]
}
