package ops

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops/op"
)

type semanticOnArgs struct {
	Model string `json:"model" complete:"dir" help:"a folder with config.json, vocab.txt and model.safetensors, in place of a download"`
	Yes   bool   `json:"yes" short:"y" help:"download without asking"`
}

func semanticOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Command: "semantic on",
			Summary: "Also search by meaning, with a small model that runs on this machine.",
			Details: "It downloads the model from Hugging Face, or from the mirror that HF_ENDPOINT names, and embeds the history. " +
				"If that is interrupted, it goes on where it stopped.",
			Example: "agent-history semantic on\nagent-history semantic on --model ~/models/all-MiniLM-L6-v2",
			Effect:  op.Saves, Network: true,
		}, func(ctx context.Context, a *app.App, in semanticOnArgs) (app.SemanticStatus, error) {
			return a.SemanticOn(ctx, in.Model, in.Yes)
		}),
		op.Define(op.Spec{
			Command: "semantic off",
			Summary: "Search by words alone, and delete the vectors and the downloaded model.",
			Example: "agent-history semantic off",
			Effect:  op.Rebuilds,
		}, func(ctx context.Context, a *app.App, _ struct{}) (app.SemanticStatus, error) {
			return a.SemanticOff(ctx)
		}),
		op.Define(op.Spec{
			Command: "semantic status",
			Summary: "Say whether search by meaning is on, and how much of the history it covers.",
			Example: "agent-history semantic status",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, _ struct{}) (app.SemanticStatus, error) { return a.Semantic(ctx) }),
	}
}
