package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// screen prints lines that stay. On a terminal it keeps a live area under them.
type screen struct {
	out      *os.File
	terminal bool
	coloured bool
	began    time.Time

	mu   sync.Mutex
	live []string
}

func newScreen(out *os.File) *screen {
	terminal := term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb"
	return &screen{out: out, terminal: terminal, coloured: terminal && os.Getenv("NO_COLOR") == "", began: time.Now()}
}

func (s *screen) elapsed() time.Duration { return time.Since(s.began) }

func (s *screen) paint(c colour, text string) string {
	if !s.coloured {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func (s *screen) heading(text string) { s.line("\n%s", s.paint(bold, text)) }

func (s *screen) line(format string, args ...any) { s.lines([]string{fmt.Sprintf(format, args...)}) }

func (s *screen) lines(lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.redraw(lines, s.live)
}

// show replaces the live area. What does not fit the window is cut.
func (s *screen) show(lines []string) {
	if !s.terminal {
		return
	}
	if _, height, err := term.GetSize(int(s.out.Fd())); err == nil && height > 3 && len(lines) > height-2 {
		lines = append(lines[:height-3:height-3], fmt.Sprintf("  and %d more", len(lines)-height+3))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.redraw(nil, lines)
}

func (s *screen) close() { s.show(nil) }

// redraw makes one write, so that nothing flickers.
func (s *screen) redraw(permanent, live []string) {
	var text strings.Builder
	if len(s.live) > 0 {
		fmt.Fprintf(&text, "\x1b[%dF\x1b[J", len(s.live))
	}
	for _, line := range permanent {
		text.WriteString(line + "\n")
	}
	for _, line := range live {
		// A wrapped line would spoil the count of lines to erase.
		text.WriteString("\x1b[?7l" + line + "\x1b[?7h\n")
	}
	s.live = live
	if _, err := s.out.WriteString(text.String()); errors.Is(err, syscall.EPIPE) {
		_ = syscall.Kill(os.Getpid(), syscall.SIGHUP) // Nobody is reading, so end as on a hang-up.
	}
}

// spin shows a spinner while work runs.
func (s *screen) spin(text string, work func() error) error {
	result := make(chan error)
	go func() { result <- work() }()
	frames, began := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Now()
	for frame := 0; ; frame++ {
		seconds := s.paint(dim, fmt.Sprintf("%.0f s", time.Since(began).Seconds()))
		s.show([]string{fmt.Sprintf("  %s %s %s", s.paint(yellow, string(frames[frame%len(frames)])), text, seconds)})
		select {
		case err := <-result:
			s.show(nil)
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// step spins, then leaves a line with the outcome and the time taken.
func (s *screen) step(text string, work func() error) error {
	began := time.Now()
	err := s.spin(text, work)
	s.line("  %s %s %s", s.mark(err), text, s.paint(dim, fmt.Sprintf("(%.1f s)", time.Since(began).Seconds())))
	return err
}

func (s *screen) mark(err error) string {
	if err != nil {
		return s.paint(red, "✗")
	}
	return s.paint(green, "✓")
}

var escapeCode = regexp.MustCompile("\x1b\\[[0-9]*m")

// columns aligns cells, which may be painted.
func columns(rows [][]string) []string {
	width := func(cell string) int { return utf8.RuneCountInString(escapeCode.ReplaceAllString(cell, "")) }
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	var lines []string
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += "  " + cell + strings.Repeat(" ", widths[i]-width(cell))
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}
