package cli_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/charmap"

	"github.com/trafny/trafny/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"trafny": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TRAFNY_MODEL", "none")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// windows1250 FILE saves a file again as Excel does in Poland.
			"windows1250": func(ts *testscript.TestScript, _ bool, args []string) {
				legacy, err := charmap.Windows1250.NewEncoder().String(ts.ReadFile(args[0]))
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(legacy), 0o600))
			},
		},
	})
}
