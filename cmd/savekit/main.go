// Command savekit looks into saves, for the developer who is sent one. It
// changes no save.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
)

const usage = `Usage:
  savekit show [--json] [--secret TEXT] [--raw] [--thumbnail FILE] [--slot NAME] FILE|CODE|-
  savekit list [--json] [--dir FOLDER] [--namespace NAME] GAME
  savekit export [--secret TEXT] FILE|-

show    prints a save's header, whether it is intact, and its data. It takes a save
        file, a browser's stored value, or a code of one slot or of all; - reads
        standard input.
list    prints a game's folder, its slots with their backups, and any saves that
        lie there under other names.
export  prints the code for a save file, which you may have edited.

  --json            print JSON
  --secret TEXT     check the signature too; for export, sign the save
  --raw             print only the stored bytes, even if they are damaged
  --thumbnail FILE  write the save's picture to FILE
  --slot NAME       in a code of all slots, whose picture (default the latest) or
                    whose bytes
  --dir FOLDER      look in FOLDER, not in the data folder
  --namespace NAME  the game's namespace (default savekit)

The exit code is 0 if all is well, 1 if not, and 2 for a mistake in the command.
`

type options struct {
	json, raw                               bool
	secret, dir, namespace, thumbnail, slot string
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (exitCode int) {
	var out string
	o, words, err := parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		out, err = usage, nil
	case err != nil:
		_, _ = fmt.Fprintf(stderr, "savekit: %v\n\n%s", err, usage)
		return 2
	case words[0] == "show":
		out, err = show(words[1], stdin, o)
	case words[0] == "export":
		out, err = export(words[1], stdin, stderr, o)
	default:
		out, err = list(words[1], o)
	}
	if _, writeErr := io.WriteString(stdout, out); err != nil || writeErr != nil {
		_, _ = fmt.Fprintln(stderr, "savekit:", harmless(errors.Join(err, writeErr).Error()))
		return 1
	}
	return 0
}

// parse accepts flags before, between and after the words.
func parse(args []string) (o options, words []string, err error) {
	flags := flag.NewFlagSet("savekit", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.json, "json", false, "")
	flags.BoolVar(&o.raw, "raw", false, "")
	flags.StringVar(&o.secret, "secret", "", "")
	flags.StringVar(&o.thumbnail, "thumbnail", "", "")
	flags.StringVar(&o.slot, "slot", "", "")
	flags.StringVar(&o.dir, "dir", "", "")
	flags.StringVar(&o.namespace, "namespace", "savekit", "")
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		words = append(words, flags.Arg(0))
	}
	if err == nil && (len(words) != 2 || !slices.Contains([]string{"show", "list", "export"}, words[0])) {
		err = errors.New("give show, list or export, and one argument")
	}
	return o, words, err
}

func indented(v any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(v) // All that is passed in has been checked.
	return harmless(out.String())
}

// harmless escapes what a stranger's save could use to drive the terminal.
func harmless(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
