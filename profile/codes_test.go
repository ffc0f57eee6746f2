package profile_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// eachCode gives check a code of level 7 from this version, and one from format 1.
func eachCode(t *testing.T, check func(code string)) {
	is := is.New(t)
	old, err := fixtures.ReadFile("testdata/format1/code.txt")
	is.NoErr(err)
	check(string(old))

	g := start(t, storage.InMemory())
	for code := ""; ; g.State.Note += "x" {
		code, err = g.Saves("a", 7).Export("a")
		is.NoErr(err)
		if strings.Contains(code, "+") && strings.Contains(code, "/") {
			check(code)
			return
		}
	}
}

// fileOf returns the text of a save of level 7.
func fileOf(t *testing.T, note string) string {
	store := storage.InMemory()
	g := start(t, store)
	g.State.Note = note
	g.Saves("a", 7)
	return get(t, store, "a")
}

func allImport(t *testing.T, texts ...string) {
	t.Helper()
	for _, pasted := range texts {
		g := start(t, storage.InMemory())
		if err := g.Import("to", pasted); err != nil {
			t.Fatalf("%q gave the error %v", pasted, err)
		}
		g.Loads("to", 7)
	}
}

// allRefused checks that each text is refused with its words, and changes nothing.
func allRefused(t *testing.T, want error, texts map[string]string) {
	t.Helper()
	store := storage.InMemory()
	g := start(t, store).Saves("to", 2)
	before := testkit.Contents(t, store)
	for pasted, words := range texts {
		err := g.Import("to", pasted)
		fails(t, err, want, words)
		for _, jargon := range []string{"json", "JSON", "EOF", "invalid character", "offset"} {
			if strings.Contains(err.Error(), jargon) {
				t.Fatalf("the error %q quotes the parser", err)
			}
		}
	}
	is.New(t).Equal(testkit.Contents(t, store), before)
	g.Saves("to", 3) // and the slot is not guarded
}

func TestCaseACodeIsWrappedOrQuoted(t *testing.T) {
	eachCode(t, func(code string) {
		wrap := func(separator string) string { return code[:5] + separator + code[5:60] + separator + code[60:] }
		allImport(t, wrap("\r\n"), wrap(" "), wrap("\n> "), wrap("\n\t  "), wrap("\u200B"), wrap("\u00AD"),
			"\uFEFF \t"+code+"\u00A0\n\n", code+"==", "```\n"+code+"\n```", editors["UTF-16"](code),
			`My savekit code: "`+code+`". Thanks!`, `{"code":"`+code+`"}`, code[:30]+" sorry, again: "+code)
	})
}

func TestCaseACodeTravelsInALink(t *testing.T) {
	eachCode(t, func(code string) {
		link := "https://example.com/play?lang=en&save=" + url.QueryEscape(code) + "&from=a+friend#top"
		query, err := url.ParseQuery("save=" + code)
		is.New(t).NoErr(err)
		allImport(t, query.Get("save"), url.PathEscape(query.Get("save")), url.QueryEscape(code), link,
			"https://example.org/leave?to="+url.QueryEscape(link)+"&sure=100%")
	})
}

func TestCaseAPhoneCorrectsACode(t *testing.T) {
	eachCode(t, func(code string) {
		allImport(t, "S"+code[1:], strings.NewReplacer("savekit", "SaveKit", "-end", "-End").Replace(code))
		for _, dash := range []string{"\u2010", "\u2011", "–", "—", "−", "－", " – ", "--"} {
			allImport(t, strings.ReplaceAll("S"+code[1:], "-", dash))
		}
	})
}

func TestCaseACodeIsBeyondRepair(t *testing.T) {
	eachCode(t, func(code string) {
		allRefused(t, profile.ErrCorrupt, map[string]string{
			code + code:                        "doubled",
			code + "\nS" + code[1:]:            "doubled",
			code[:len(code)/2]:                 "cut short; copy all of it",
			code[:len(code)-1]:                 "cut short; copy all of it",
			url.QueryEscape(code)[:90] + "&a=": "cut short; copy all of it",
			code[3:]:                           "start of the code is missing",
			code[40:] + " Thanks!":             "start of the code is missing",
			code[:20] + code[24:]:              "missing or was changed",
			code[:20] + "…" + code[40:]:        "missing or was changed",
			strings.ToLower(code):              "capitals and small letters",
			strings.ToUpper(code):              "capitals and small letters",
		})
	})
}

func TestCaseAFileIsPastedAmongWords(t *testing.T) {
	otherCode, err := start(t, storage.InMemory()).Saves("a", 1).Export("a")
	is.New(t).NoErr(err)
	const bare = `{"by":"hand", "data":{"level":7}, "timestamp":1, "version":1}`
	old, err := fixtures.ReadFile("testdata/format1/cave.plain.save")
	is.New(t).NoErr(err)
	plain := fileOf(t, `} "{ 100%25 – `+otherCode)
	for _, file := range []string{plain, editors["indented with CRLF"](plain), string(old), bare} {
		allImport(t, "Here is my save: "+file, file+", thanks!", "```json\n"+file+"\n```\n",
			`It said {"error":"full"} :{ so "here" it is`+"\n> "+file+"\nSent from my phone", editors["UTF-16"]("Mine: "+file))
	}
	allImport(t, plain+" :-}")
	allRefused(t, profile.ErrCorrupt, map[string]string{plain + "\n" + plain: "doubled"})
}

func TestCaseAFileIsCut(t *testing.T) {
	file := fileOf(t, "勇者")
	cut := map[string]string{
		`Mine: {"version":1,"time`: "copy the whole file",
		// With no checksum, nothing could confirm where these start and end.
		`{"version":1,"timestamp":1,"data":{"level":7}},"note":"lost"}}`:  "near byte 47",
		`stamp":1,"data":{"version":1,"timestamp":1,"data":{"level":7}}}`: "copy the whole file",
	}
	for i := 1; i < len(file); i++ {
		cut[file[:i]] = "cut short; copy the whole file"
		if i >= len(`{"savekit"`) {
			cut["Mine: "+file[:i]+"\nThanks!"] = "copy the whole file"
		}
	}
	for i := 1; i < strings.Index(file, `,"data"`); i++ {
		cut["Mine: "+file[i:]] = "copy the whole file"
	}
	allRefused(t, profile.ErrParse, cut)
}
