package opencode

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// messageV2 reports a row of session_message. Each sort of message has a type
// of its own there, and an assistant's parts may be inside it.
func (p *reporter) messageV2(m message, data gjson.Result, parts []gjson.Result) {
	text := data.Get("text").Str
	switch m.kind {
	case "user":
		p.prompt(unquote(text), "")
	case "assistant":
		p.Describe(model.Info{Model: data.Get("model.id").Str})
		for _, part := range append(parts, data.Get("content").Array()...) {
			p.part(part, toolV2)
		}
		p.endRequest(m, data, p.tokens(data.Get("tokens"), true))
		p.fault(data.Get("error.type").Str, data.Get("error.message").Str)
	case "compaction":
		if status := data.Get("status").Str; status != "failed" {
			trigger := model.Manual
			if data.Get("reason").Str == "auto" {
				trigger = model.Auto
			}
			p.say(model.Compaction, trigger, data.Get("summary").Str)
		}
		p.endRequest(m, data, p.tokens(data.Get("tokens"), true))
	case "synthetic", "system":
		p.endJob(data.Get("metadata"), text)
		p.say(model.Injected, model.Notice, text)
	case "skill":
		p.Add(model.Event{Kind: model.Injected, Via: model.SkillBody, Time: p.now, Text: text, Skill: data.Get("name").Str})
	case "shell":
		p.say(model.Injected, model.UserShell, data.Get("command").Str+"\n"+cmp.Or(data.Get("output.output").Str, data.Get("output").Str))
	case "agent-switched", "model-switched", "location-switched":
	case "idle":
		if data.Get("outcome").Str == "failed" && !p.faulted {
			p.fault("", cmp.Or(data.Get("error.message").Str, "The turn failed"))
		}
	default:
		p.r.Skip(fmt.Sprintf("unknown message type %q", m.kind))
	}
}

// endJob ends the call of a background command that a message tells of.
func (p *reporter) endJob(about gjson.Result, output string) {
	call, running := p.jobs[about.Get("shellID").Str]
	if !running {
		return
	}
	reply := adapters.Reply{Time: p.now, Output: output, Outcome: model.Unknown}
	if exit := about.Get("exit"); exit.Type == gjson.Number {
		reply.Outcome, reply.ExitCode = model.Passed, new(int(exit.Int()))
	}
	p.Finish(call, reply)
}

func toolV2(part gjson.Result) tool {
	state := part.Get("state")
	return tool{
		name: part.Get("name").Str, status: state.Get("status").Str,
		input: state.Get("input"), metadata: state.Get("metadata"),
		output:  joinText(state.Get("content").Array()),
		failure: state.Get("error.message").Str, failureType: state.Get("error.type").Str,
		start: adapters.Time(part.Get("time.created")), end: adapters.Time(part.Get("time.completed")),
	}
}
