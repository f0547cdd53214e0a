package form

import (
	"cmp"
	"os"
	"strings"

	"fyne.io/fyne/v2"

	"millrace/internal/assist"
	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/look"
)

// Remember puts a typed password where ${env:name} finds it, for as long as the program runs.
func Remember(name, password string) {
	_ = os.Setenv(name, password) // a name that cannot be set is reported as unset on connecting
}

// Address edits a server's url by its parts. A password never reaches the value: it is masked, and goes to a variable.
func Address(scheme, connection string) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		a := &addressForm{scheme: scheme, secret: edit.SecretName(connection), change: change, box: look.Column(4)}
		a.show(v.Text())
		return a.box
	}
}

type addressForm struct {
	scheme, secret string
	change         Change
	box            *fyne.Container
	address        assist.Address
}

// adopt takes a whole url, as pasted.
func (a *addressForm) adopt(url string) {
	url, password := edit.Conceal(strings.TrimSpace(url), a.secret)
	if password != "" {
		Remember(a.secret, password)
	}
	a.show(url)
	Focus(a.box)
	a.change(edit.Optional(url), false)
}

func (a *addressForm) show(url string) {
	defer a.box.Refresh()
	var ok bool
	if a.address, ok = assist.ParseAddress(url); !ok {
		shown, _ := edit.Conceal(url, "\x00")
		a.box.Objects = []fyne.CanvasObject{
			look.NewText(strings.ReplaceAll(shown, "${env:\x00}", "••••••"), look.Body, draw.Ink, look.Wrapped),
			look.NewButton("reset", "Enter another address", func() { a.adopt("") }).As(look.Outlined),
		}
		return
	}
	a.address.Scheme = cmp.Or(a.address.Scheme, a.scheme)
	remark := Remark("", draw.Muted)
	explain := func() {
		switch name := a.address.Secret; {
		case a.address.Whole != "":
			remark.Set("The whole address comes from "+a.address.Whole+" in the environment.", draw.Muted)
		case name != "":
			remark.Set("The file holds only ${env:"+name+"}. A typed password lasts until Millrace closes; set "+name+" in the environment to keep it.", draw.Muted)
		default:
			remark.Set("You can paste a whole address into Server and press Enter. A password is never saved.", draw.Muted)
		}
	}
	commit := func() {
		explain()
		a.change(edit.Optional(a.address.String()), true)
	}
	part := func(label, hint string, into *string) fyne.CanvasObject {
		var entry *Entry
		entry = NewEntry(*into, hint, func(text string) {
			if entry.Password = assist.MayHoldSecret(text, into == &a.address.Server); entry.Password {
				remark.Set("This may hold a password, so it is hidden and not saved. If it is a whole address, press Enter.", draw.Warning)
				return
			}
			*into = strings.TrimSpace(text)
			commit()
		})
		entry.OnSubmitted = func(text string) {
			if entry.Password && (strings.Contains(text, "://") || strings.Contains(text, "host=") || strings.Contains(text, "@tcp(")) {
				a.adopt(text)
			}
		}
		return Labelled(label, look.Field(entry))
	}
	secretName := NewEntry(a.address.Secret, "a variable's name", func(name string) { a.address.Secret = strings.TrimSpace(name); commit() })
	hint := "never saved"
	if os.Getenv(a.address.Secret) != "" {
		hint = "already given"
	}
	password := NewEntry("", hint, func(text string) {
		a.address.Secret = cmp.Or(a.address.Secret, a.secret)
		Remember(a.address.Secret, text)
		secretName.show(a.address.Secret)
		commit()
	})
	password.Password, password.ActionItem = true, look.Row(0) // in place of the eye that would show it
	explain()
	a.box.Objects = []fyne.CanvasObject{
		part("Server", "host:port", &a.address.Server), part("Database", "", &a.address.Database), part("User", "", &a.address.User),
		Labelled("Password", look.Field(password)), Labelled("Password from", look.Field(secretName)),
		part("Options", "name=value", &a.address.Options), part("Or all from", "a variable's name", &a.address.Whole), remark,
	}
}
