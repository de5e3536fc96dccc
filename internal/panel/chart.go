package panel

import (
	"fmt"
	"math"
	"strings"

	"github.com/trafny/trafny/internal/market"
)

// Charts are laid out here in percent, and drawn by parts/chart.html as inline SVG that fits any width.

// series is one line of a time chart. A day that is missing counts as zero.
type series struct {
	Label  string
	Values map[market.Day]int64
}

// timeChart is the dot of the "chart" part.
type timeChart struct {
	Lines []chartLine
	Days  []chartDay
	// Scale labels the top, the middle and the bottom; Dates the start, the middle and the end.
	Scale, Dates []string
}

type chartLine struct {
	Label string
	// Points is a polyline in a box of 100 by 100.
	Points string
}

type chartDay struct {
	Left, Width, Middle string
	Heights             []string
	Text                string
}

// countChart lays out up to three series of counts.
func (v *visit) countChart(p period, lines ...series) timeChart {
	return v.chart(p, 2, func(n int64) string { return v.Number(n) }, lines)
}

// moneyChart lays out up to three series of micros.
func (v *visit) moneyChart(p period, lines ...series) timeChart {
	return v.chart(p, int64(2*market.Cent), func(n int64) string { return v.Money(market.Micros(n)) }, lines)
}

func (v *visit) chart(p period, top int64, format func(int64) string, lines []series) timeChart {
	for _, line := range lines {
		for day := p.From; day <= p.To; day++ {
			top = max(top, line.Values[day])
		}
	}
	top = roundUp(top)
	chart := timeChart{Scale: []string{format(top), format(top / 2), format(0)}, Dates: []string{v.ShortDay(p.From)}}
	if (p.To-p.From)%2 == 0 && p.To > p.From || p.To-p.From > 20 {
		chart.Dates = append(chart.Dates, v.ShortDay((p.From+p.To)/2))
	}
	if p.To > p.From {
		chart.Dates = append(chart.Dates, v.ShortDay(p.To))
	}
	width := 100 / float64(p.To-p.From+1)
	points := make([][]string, len(lines))
	for day := p.From; day <= p.To; day++ {
		left := float64(day-p.From) * width
		column := chartDay{Left: percent(left), Width: percent(width), Middle: percent(left + width/2), Text: v.ShortDay(day)}
		for i, line := range lines {
			y := 100 - 100*float64(max(line.Values[day], 0))/float64(top)
			// The first and the last day reach the chart's edges, so that even one day makes a line.
			if day == p.From {
				points[i] = append(points[i], fmt.Sprintf("0,%.2f", y))
			}
			if points[i] = append(points[i], fmt.Sprintf("%.2f,%.2f", left+width/2, y)); day == p.To {
				points[i] = append(points[i], fmt.Sprintf("100,%.2f", y))
			}
			column.Heights = append(column.Heights, percent(y))
			column.Text += " · " + format(line.Values[day])
		}
		chart.Days = append(chart.Days, column)
	}
	for i, line := range lines {
		chart.Lines = append(chart.Lines, chartLine{line.Label, strings.Join(points[i], " ")})
	}
	return chart
}

// roundUp returns a round, even number that is at least n, for the top of a scale.
func roundUp(n int64) int64 {
	unit := max(int64(math.Pow10(int(math.Log10(float64(n)))))/10, 1)
	for _, step := range []int64{2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80} {
		if step*unit >= n {
			return step * unit
		}
	}
	return 100 * unit
}

func percent(n float64) string { return fmt.Sprintf("%.2f%%", n) }

// stage is one step of a funnel.
type stage struct {
	Label string
	Count int64
}

type funnelRow struct {
	stage
	Width string
	// Before is the count of the step before, or zero for the first.
	Before int64
}

// funnel lays out the dot of the "funnel" part.
func funnel(stages ...stage) []funnelRow {
	var most, before int64 = 1, 0
	for _, s := range stages {
		most = max(most, s.Count)
	}
	var rows []funnelRow
	for _, s := range stages {
		width := 100 * float64(s.Count) / float64(most)
		if s.Count > 0 {
			width = max(width, 0.6) // a few clicks stay visible beside many requests
		}
		rows, before = append(rows, funnelRow{s, percent(width), before}), s.Count
	}
	return rows
}
