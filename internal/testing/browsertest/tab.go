package browsertest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// A Tab is used as a person would: with the mouse and the keyboard. Each method waits for
// what it needs, also across loads of a page, and ends the test if that does not come.
type Tab struct {
	tb  testing.TB
	ctx context.Context //nolint:containedctx // it is how chromedp names a tab
}

// NewTab starts a browser, as [New] does. An exception in a page's script fails the test,
// and so does a breach of its content security policy.
func NewTab(tb testing.TB) *Tab {
	tb.Helper()
	t := &Tab{tb, New(tb)}
	t.Do(chromedp.EmulateViewport(1100, 700))
	// Without this, a headless page has the focus only at times.
	focused := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	if _, err := chromedp.Call(t.ctx, emulation.SetFocusEmulationEnabled, focused); err != nil {
		tb.Fatal(err)
	}
	listening, stop := context.WithCancel(t.ctx)
	console, done := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security") {
				tb.Errorf("the console says: %s", message.Text)
			}
		}
	}()
	tb.Cleanup(func() { stop(); <-done })
	return t
}

// Do runs steps of package chromedp.
func (t *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	t.tb.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.tb.Fatal(err)
	}
}

// Open goes to an address.
func (t *Tab) Open(address string) {
	t.tb.Helper()
	t.Do(chromedp.Navigate(address))
}

// helpers are for the expressions of tests.
const helpers = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)],
	text = (s) => $(s).innerText, query = (name) => new URLSearchParams(location.search).get(name),
	y = (s) => Math.round($(s).getBoundingClientRect().top),
	point = (s) => { const r = $(s).getClientRects()[0]; return [r.x + 2, r.y + r.height / 2] },
	visible = (s) => $(s).contains(document.elementFromPoint(...point(s)));`

// await returns the value of a JavaScript expression, once the page is loaded and it is truthy.
func await[T any](t *Tab, expression string) T {
	t.tb.Helper()
	const retry = 50 * time.Millisecond
	script := fmt.Sprintf(`(async () => { %s const value = document.readyState == "complete" && await (%s);
		if (value) return value;
		throw Error("not at " + location.href + ": " + text("body").replace(/\s+/g, " ").slice(0, 1500)) })()`, helpers, expression)
	for start := time.Now(); ; time.Sleep(retry) {
		value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
		if err == nil {
			return value
		}
		if t.ctx.Err() != nil || time.Since(start) > patience {
			t.tb.Fatalf("%s: %v", expression, err)
		}
	}
}

// Expect waits until a JavaScript condition holds. It may use $ and $$, and for a selector its
// text, its y on the screen and whether it is visible there; query gives a parameter.
func (t *Tab) Expect(format string, args ...any) {
	t.tb.Helper()
	await[bool](t, "Boolean("+fmt.Sprintf(format, args...)+")")
}

// Get waits for an expression to be more than empty, and returns it as text.
func (t *Tab) Get(expression string) string {
	t.tb.Helper()
	return await[string](t, "String(await ("+expression+"))")
}

// Run runs a statement once.
func (t *Tab) Run(statement string) {
	t.tb.Helper()
	t.Expect("true")
	if _, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool]("(() => {"+helpers+statement+"; return true})()")); err != nil {
		t.tb.Fatalf("%s: %v", statement, err)
	}
}

// Click scrolls to an element, and clicks it.
func (t *Tab) Click(selector string) {
	t.tb.Helper()
	at := await[[2]float64](t, fmt.Sprintf(`visible(%[1]q) ? point(%[1]q) : $(%[1]q).scrollIntoView({block: "center"})`, selector))
	t.Do(chromedp.MouseClickXY(at[0], at[1]))
}

// Press types keys.
func (t *Tab) Press(keys string) {
	t.tb.Helper()
	t.Expect("true")
	t.Do(chromedp.KeyEvent(keys))
}

// Paste returns what is on the clipboard.
func (t *Tab) Paste() string {
	t.tb.Helper()
	t.Run(`window.pad = document.body.appendChild(document.createElement("textarea")); pad.focus()`)
	t.Do(chromedp.KeyEvent("v", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	return t.Get("pad.value")
}
