package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"log"
	"strings"

	"github.com/lifebatch/lifebatch/bench"
	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// These programs use only what the first release exported. Their outputs are those
// of commit ad96026, so neither may be changed.

func orDie(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func releasedSoup(width, height int, ruleText string) *tile.Torus {
	torus, err := tile.New(width, height)
	orDie(err)
	rule, err := tile.ParseRule(ruleText)
	orDie(err)
	torus.SetRule(rule)
	orDie(torus.FillSoup(0.35, 7))
	return torus
}

func Example_firstReleaseTile() {
	torus := releasedSoup(19, 5, "23/36")
	torus.Set(-1, -1, true)
	torus.SetRow(2, []byte{0xf0, 0x0f, 0xff})
	torus.SetGeneration(12)
	row := make([]byte, 3)
	torus.Row(4, row)
	fmt.Printf("%x %v %d %d %s\n", row, torus.Alive(18, 4), torus.Population(), torus.Generation(), torus.Digest())

	names := map[tile.Rule]string{tile.Life(): "Life", {}: "nothing"}
	for _, text := range []string{"s23b3", "B/S", "HighLife"} {
		rule, err := tile.ParseRule(text)
		fmt.Printf("%v %q %v %v\n", rule, names[rule], rule.Next(false, 6), err)
	}
	_, err := tile.New(0, 1)
	fmt.Println(errors.Is(err, tile.ErrSize))
	// Output:
	// 21cc20 true 33 12 ff244eecf0bbdcae2ec926736583b94e
	// B3/S23 "Life" false <nil>
	// B/S "nothing" false <nil>
	// B36/S23 "" true <nil>
	// true
}

type everyHundred struct{}

func (everyHundred) Next(after int64) int64 { return after/100*100 + 100 }

func (everyHundred) Record(generation, population int64) error {
	_, err := fmt.Println(generation, population)
	return err
}

func Example_firstReleaseWorker() {
	ctx := context.Background()
	torus := releasedSoup(333, 257, "B36/S23")
	orDie(worker.Run(ctx, torus, 250, worker.Options{Workers: 3, Dense: true, Kernel: "portable", Halo: 5, Census: everyHundred{}}))
	orDie(worker.Run(ctx, torus, 1e12, worker.Options{}))
	fmt.Println(torus.Digest(), errors.Is(worker.Run(ctx, torus, 1, worker.Options{}), worker.ErrOption))

	pool, err := worker.New(releasedSoup(64, 64, "Life"), worker.Options{UntilStable: true})
	orDie(err)
	defer pool.Close()
	orDie(pool.Run(ctx, 1e6))
	cycle, err := pool.Settle(ctx)
	fmt.Println(cycle, err, pool.Status().Generation, pool.Status().Repeats)
	fmt.Println(worker.Settle(ctx, releasedSoup(30, 20, "B34/S34"), 500, worker.Options{}))
	// Output:
	// 100 9632
	// 200 7251
	// 656179acc35e06d868d479f219274bc0 true
	// {2 487} <nil> 487 true
	// {0 0} <nil>
}

func Example_firstReleaseSnapshot() {
	var file bytes.Buffer
	orDie(snapshot.Write(&file, releasedSoup(100, 70, "B2/S")))
	info, err := snapshot.Verify(bytes.NewReader(file.Bytes()))
	fmt.Println(info.Width, info.Height, info.Rule, info.Generation, info.Population, info.Digest, err)
	_, err = snapshot.Read(bytes.NewReader(file.Bytes()[:file.Len()-1]))
	fmt.Println(errors.Is(err, snapshot.ErrDamaged))

	for _, dir := range []string{"testdata/first-release/run", "testdata/first-release-patterns/run"} {
		torus, err := snapshot.LoadNewest(dir)
		orDie(err)
		fmt.Println(torus.Generation(), torus.Digest())
	}
	// Output:
	// 100 70 B2/S 0 2473 3b7050bbf9ceec3646ea6a16091ded14 <nil>
	// true
	// 139128 80cc726fb9ccf4f93f64ba09f71c30fc
	// 288 b982290f38c8eda7d68c32d986fb725a
}

func Example_firstReleasePattern() {
	const glider = "#CXRLE Pos=2,-1 Gen=3\nx = 3, y = 3\nbo$2bo$3o!"
	for _, options := range []pattern.Options{{}, {To: 8}, {Width: 12, Height: 6}} {
		torus, info, err := pattern.Read(strings.NewReader(glider), options)
		orDie(err)
		fmt.Println(info.Format, info.Sizing, info.Width, info.Height, info.Corner, info.Generation, torus.Digest())
		for _, format := range []pattern.Format{pattern.RLE, pattern.Life106, pattern.Cells} {
			var text strings.Builder
			orDie(pattern.Write(&text, torus, pattern.WriteOptions{Format: format, Corner: &image.Point{X: 1, Y: 2}}))
			fmt.Printf("%q\n", text.String())
		}
	}
	fmt.Println(pattern.ParseRule("B36/S23:T10,8"))
	fmt.Println(pattern.FormatOf("grid.NPY"))
	_, err := pattern.Inspect(strings.NewReader("0 1\n0 1 2\n"), pattern.Options{})
	fmt.Println(errors.Is(err, pattern.ErrInvalid))
	// Output:
	// rle 3 3 3 (2,-1) 3 3fbe6138f1c1f7d11e08b5a406022f3e
	// "#CXRLE Pos=1,2 Gen=3\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
	// "#Life 1.06\n2 2\n3 3\n1 4\n2 4\n3 4\n"
	// ".O.\n..O\nOOO\n"
	// rle 2 19 13 (-9,-6) 3 270242530620cc7acf4ffba3be387e34
	// "#CXRLE Pos=1,2 Gen=3\nx = 19, y = 13, rule = B3/S23\n5$12bo$13bo$11b3o!\n"
	// "#Life 1.06\n13 7\n14 8\n12 9\n13 9\n14 9\n"
	// "...................\n...................\n...................\n...................\n...................\n............O......\n.............O.....\n...........OOO.....\n...................\n...................\n...................\n...................\n...................\n"
	// rle 1 12 6 (-6,-3) 3 fbf38249e89d6e0dde421d546c271410
	// "#CXRLE Pos=1,2 Gen=3\nx = 12, y = 6, rule = B3/S23\n2$9bo$10bo$8b3o!\n"
	// "#Life 1.06\n10 4\n11 5\n9 6\n10 6\n11 6\n"
	// "............\n............\n.........O..\n..........O.\n........OOO.\n............\n"
	// B36/S23 10 8 <nil>
	// npy <nil>
	// true
}

func Example_firstReleaseBench() {
	report, err := bench.Run(context.Background(), bench.Options{
		Sizes: []bench.Size{{Width: 96, Height: 40}}, Workers: []int{1}, Halos: []int{1, 4},
		Generations: 8, Repeats: 1, Baselines: []bench.Baseline{bench.Naive},
	})
	orDie(err)
	for _, r := range report.Results {
		fmt.Printf("%s %d %q %d %s\n", report.Rule, r.Series, r.Baseline, r.Generations, r.Digest)
	}
	// Output:
	// B3/S23 1 "" 8 c4c8c9e8f6d137b6b93c52a91f6b4e58
	// B3/S23 2 "" 8 c4c8c9e8f6d137b6b93c52a91f6b4e58
	// B3/S23 3 "naive" 8 c4c8c9e8f6d137b6b93c52a91f6b4e58
}
