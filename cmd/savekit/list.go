package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/storage"
)

type slotRow struct {
	Name      string            `json:"name"`
	Version   int               `json:"version"`
	Timestamp int64             `json:"timestamp"`
	SizeBytes int               `json:"sizeBytes"`
	Summary   map[string]string `json:"summary,omitempty"`
	Problem   string            `json:"problem,omitempty"`
}

func list(game string, o options) (string, error) {
	store := storage.New(game, storage.WithNamespace(o.namespace))
	if o.dir != "" {
		store = storage.InDirectory(o.dir)
	}
	folder, _ := store.Directory()
	saves, err := engine.Open(engine.Config{Key: game, Storage: store, Log: func(error) {}})
	if err != nil {
		return "", err
	}
	slots, err := saves.List()
	if len(slots) == 0 && err != nil {
		return "", err
	}

	rows := []slotRow{}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, s := range slots {
		row := slotRow{Name: s.Name, Version: s.Version, SizeBytes: s.SizeBytes, Summary: s.Summary}
		if s.Err != nil {
			row.Problem, err = s.Err.Error(), errors.New("not every slot is sound")
			_, _ = fmt.Fprintf(table, "%q\t\t\t%d bytes\t%s\n", s.Name, s.SizeBytes, harmless(row.Problem))
		} else {
			row.Timestamp = s.Timestamp
			_, _ = fmt.Fprintf(table, "%q\t%s\tversion %d\t%d bytes\t%s\n", s.Name, when(time.UnixMilli(s.Timestamp)), s.Version, s.SizeBytes, summaryText(s.Summary))
		}
		rows = append(rows, row)
	}
	if o.json {
		return indented(map[string]any{"folder": folder, "slots": rows}), err
	}
	if _ = table.Flush(); len(slots) == 0 {
		out.WriteString("no saves\n")
	}
	return folder + "\n" + out.String(), err
}
