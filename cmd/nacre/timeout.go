package main

import (
	"errors"
	"strconv"
	"time"
)

// timeoutFlag is a positive duration. A bare number counts seconds, as for timeout(1).
type timeoutFlag time.Duration

func (t *timeoutFlag) Type() string { return "duration" }

func (t *timeoutFlag) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeoutFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("give a positive time, such as 30s or 5m")
	}
	*t = timeoutFlag(d)
	return nil
}
