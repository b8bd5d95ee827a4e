package web

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTicketWorksOnce(t *testing.T) {
	g := &guard{port: 7433, token: "lasting", ticket: "brief", next: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}
	get := func(path string, cookies ...*http.Cookie) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "http://127.0.0.1:7433"+path, nil)
		for _, cookie := range cookies {
			r.AddCookie(cookie)
		}
		g.ServeHTTP(w, r)
		return w
	}
	cookie, err := http.ParseSetCookie(get("/?token=brief").Header().Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	if code := get("/", cookie).Code; code != http.StatusOK {
		t.Errorf("with the cookie: %d", code)
	}
	if code := get("/?token=brief").Code; code != http.StatusUnauthorized {
		t.Errorf("with the spent ticket: %d", code)
	}
}
