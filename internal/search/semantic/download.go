package semantic

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// The model that is downloaded. docs/search.md has the comparison that chose it.
const (
	Repository = "sentence-transformers/all-MiniLM-L6-v2"
	Licence    = "Apache-2.0"
	revision   = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)

type modelFile struct {
	name   string
	size   int64
	sha256 string
}

// published has the files of a model, in the order in which [bert.Load] takes them.
var published = [...]modelFile{
	{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
	{"vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
	{"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
}

// DownloadFolder is where the model is kept in our home folder.
func DownloadFolder(home string) string { return filepath.Join(home, "model") }

// A Download is the files that our home folder lacks, or has damaged.
type Download struct {
	Hub  string // the address of Hugging Face, or of a mirror
	Size int64  // of all the files

	folder string
	files  []modelFile
}

// PlanDownload returns what is to be fetched from a hub, which is Hugging Face if empty.
func PlanDownload(home, hub string) Download {
	d := Download{Hub: strings.TrimRight(cmp.Or(hub, "https://huggingface.co"), "/"), folder: DownloadFolder(home)}
	for _, file := range published {
		if data, err := os.ReadFile(filepath.Join(d.folder, file.name)); err != nil || !file.is(data) {
			d.files, d.Size = append(d.files, file), d.Size+file.size
		}
	}
	return d
}

func (f modelFile) is(data []byte) bool {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:]) == f.sha256
}

// Run fetches the files, and keeps each one that has the pinned checksum.
// progress is told how many bytes have arrived.
func (d Download) Run(ctx context.Context, progress func(done int64)) error {
	count := &counter{tell: progress}
	for _, file := range d.files {
		data, err := fetch(ctx, d.Hub+"/"+Repository+"/resolve/"+revision+"/"+file.name, file.size, count)
		if err == nil && !file.is(data) {
			err = fmt.Errorf("what arrived is not the file with the SHA-256 %s", file.sha256)
		}
		if err != nil {
			return cmp.Or(ctx.Err(), error(fail.New(fail.Refused, "%s could not be downloaded: %v", file.name, err).
				Try("try again, or copy the model's files by hand and pass --model FOLDER")))
		}
		if err := safefile.WritePrivate(filepath.Join(d.folder, file.name), data); err != nil {
			return err
		}
	}
	return nil
}

func fetch(ctx context.Context, url string, size int64, count io.Writer) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server says %s", response.Status)
	}
	return io.ReadAll(io.TeeReader(io.LimitReader(response.Body, size), count))
}

type counter struct {
	done int64
	tell func(int64)
}

func (c *counter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	c.tell(c.done)
	return len(p), nil
}
