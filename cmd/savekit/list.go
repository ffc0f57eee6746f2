package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

// A row is a slot, one of its backups, or a stray file.
type row struct {
	Name      string            `json:"name"`
	Kept      bool              `json:"kept,omitempty"`
	Version   int               `json:"version"`
	Timestamp int64             `json:"timestamp"`
	SizeBytes int               `json:"sizeBytes"`
	Summary   map[string]string `json:"summary,omitempty"`
	Problem   string            `json:"problem,omitempty"`
	History   []row             `json:"history,omitempty"`
}

func rowOf(name string, info engine.Info) row {
	r := row{Name: name, Kept: info.Kept, Version: info.Version, Timestamp: info.Timestamp, SizeBytes: info.SizeBytes, Summary: info.Summary}
	if info.Err != nil {
		r.Problem = info.Err.Error()
	}
	return r
}

func (r row) line(label string) string {
	if r.Problem != "" {
		return fmt.Sprintf("%s\t\t\t%d bytes\t%s\n", label, r.SizeBytes, harmless(r.Problem))
	}
	return fmt.Sprintf("%s\t%s\tversion %d\t%d bytes\t%s\n", label, when(r.Timestamp), r.Version, r.SizeBytes, summaryText(r.Summary))
}

// readOnly keeps a listing from tidying the folder, as a game's start would.
type readOnly struct{ storage.Backend }

func (readOnly) Lock() (func(), error) { return nil, errors.ErrUnsupported }

func list(game string, o options) (string, error) {
	store := storage.New(game, storage.WithNamespace(o.namespace))
	if o.dir != "" {
		store = storage.InDirectory(o.dir)
	}
	saves, err := engine.Open(engine.Config{Key: game, Version: math.MaxInt32, Storage: storage.On(readOnly{store.Backend()}), Log: func(error) {}})
	if err != nil {
		return "", err
	}
	infos, err := saves.List()
	if len(infos) == 0 && err != nil {
		return "", err
	}
	slots := []row{}
	for _, info := range infos {
		slot := rowOf(info.Name, info)
		backups, backupsErr := saves.Backups(info.Name)
		for _, backup := range backups {
			slot.History = append(slot.History, rowOf(backup.ID, backup))
		}
		slots, err = append(slots, slot), errors.Join(err, backupsErr)
		if info.Err != nil && err == nil {
			err = errors.New("not every slot can be read")
		}
	}
	folder, _ := store.Directory()
	strays := strayFiles(folder, game)
	if o.json {
		return indented(map[string]any{"folder": folder, "slots": slots, "otherFiles": strays}), err
	}
	return folder + "\n" + table(slots, strays), err
}

func table(slots, strays []row) string {
	var lines, out strings.Builder
	if len(slots) == 0 {
		lines.WriteString("no saves\n")
	}
	for _, slot := range slots {
		lines.WriteString(slot.line(fmt.Sprintf("%q", slot.Name)))
		for _, backup := range slot.History {
			lines.WriteString(backup.line("  backup " + backup.Name + map[bool]string{true: ", kept"}[backup.Kept]))
		}
	}
	if len(strays) > 0 {
		lines.WriteString("\nThe game does not see these files. To bring one in, export it and import the code.\n")
	}
	for _, stray := range strays {
		lines.WriteString(stray.line(fmt.Sprintf("%q", stray.Name)))
	}
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	_, _ = columns.Write([]byte(lines.String())) // A Builder accepts everything.
	_ = columns.Flush()
	return out.String()
}

// ownFile matches the names that savekit gives its files.
var ownFile = regexp.MustCompile(`^\.|^([0-9a-f]+\+)?[a-z0-9_-]+\.[a-z0-9_-]+\.((deleted\.|start\.|recent\.|kept-\d+\.)?save|adopted|[a-z0-9-]+\.copy)$`)

// strayFiles describes the game's saves that a sync tool or a player has left
// under other names, such as "cave.auto (conflicted copy).save".
func strayFiles(folder, game string) []row {
	strays := []row{}
	files, _ := os.ReadDir(folder) // The listing of the slots has told of any failure.
	for _, file := range files {
		if file.IsDir() || ownFile.MatchString(file.Name()) || strings.Contains(file.Name(), ".deleted") {
			continue
		}
		var save *format.Save
		stored, err := readFile(filepath.Join(folder, file.Name()))
		if err == nil {
			save, err = format.Parse(stored)
		}
		if err == nil && (save.Game == game || save.Game == "") {
			strays = append(strays, rowOf(file.Name(), engine.Info{Header: save.Header, SizeBytes: len(stored)}))
		} else if err != nil && strings.Contains(file.Name(), ".save") {
			strays = append(strays, rowOf(file.Name(), engine.Info{Err: err, SizeBytes: len(stored)}))
		}
	}
	return strays
}
