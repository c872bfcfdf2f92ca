package codegen

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel/circuit"
)

// Go's assembler is a second opinion on every encoding, and needs no CPU of that kind.
func TestMachineCodeIsWhatGoAssembles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	spilling := rule.TableOf(func(rule.Neighbourhood) bool { return random.IntN(2) == 0 })
	for m, architecture := range map[Machine]string{AVX2: "amd64", AVX512: "amd64", NEON: "arm64", SHA3: "arm64"} {
		t.Run(m.name, func(t *testing.T) {
			loops, gates := builtInLoops(m), gatesOf(circuit.Find(spilling, m.FanIn()))
			for layout := range Layouts {
				loops = append(loops, m.describeStep("Random", gates, layout))
			}
			var source strings.Builder
			encoded := map[string][]byte{}
			for _, loop := range loops {
				out := listing{text: &source}
				out.add(loop)
				encoded[loop.symbol()] = out.code
			}
			assembled := assemble(t, architecture, source.String())
			for symbol, got := range encoded {
				// The assembler pads a function with zeros.
				if want := bytes.TrimRight(assembled[symbol], "\x00"); !bytes.Equal(got, want) {
					at := 0
					for at < min(len(got), len(want)) && got[at] == want[at] {
						at++
					}
					at &^= 3
					t.Errorf("%s+%d is % .16x, and should be % .16x", symbol, at, got[at:], want[at:])
				}
			}
		})
	}
}

var (
	symbolLine = regexp.MustCompile(`^loops\.(\w+) STEXT`)
	bytesLine  = regexp.MustCompile(`^\t0x[0-9a-f]+((?: [0-9a-f]{2})+)  `)
)

// assemble returns the machine code of each function in a source file.
func assemble(t *testing.T, architecture, source string) map[string][]byte {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "loops.s"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	// "go tool" would build an assembler that runs on the other architecture.
	path, err := exec.Command("go", "tool", "-n", "asm").Output()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(strings.TrimSpace(string(path)), "-S", "-p=loops", "-D=NOSPLIT=4", "loops.s")
	command.Dir, command.Env = folder, append(os.Environ(), "GOOS=linux", "GOARCH="+architecture)
	dump, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.1000s", err, dump)
	}
	code, symbol := map[string][]byte{}, ""
	for line := range strings.Lines(string(dump)) {
		if match := symbolLine.FindStringSubmatch(line); match != nil {
			symbol = match[1]
		} else if match := bytesLine.FindStringSubmatch(line); match != nil {
			row, _ := hex.DecodeString(strings.ReplaceAll(match[1], " ", "")) // the pattern allows only digits
			code[symbol] = append(code[symbol], row...)
		}
	}
	return code
}
