package panel

import (
	"net/http"
	"slices"

	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

func (v *visit) newcomer() manage.Newcomer {
	return manage.Newcomer{
		Email: v.text("email"), Password: v.r.PostFormValue("password"), Language: v.Language, Name: v.text("name"),
		Publisher: v.choseRole(manage.Publisher), Advertiser: v.choseRole(manage.Advertiser),
	}
}

func (v *visit) choseRole(role manage.Scope) bool {
	return slices.Contains(v.values("roles"), string(role))
}

// RoleOptions are the roles that an account chooses from.
func (v *visit) RoleOptions() []option {
	return namedOptions(v, "role.", manage.Publisher, manage.Advertiser)
}

// SignUpOptions are the operator's choices of who may open an account.
func (v *visit) SignUpOptions() []option {
	return namedOptions(v, "sign_up.", manage.SignUpOpen, manage.SignUpByInvitation, manage.SignUpClosed)
}

func (p *Panel) showSignUp(v *visit) error {
	network, err := p.manage.Network(v.ctx, v.Actor)
	if err != nil {
		return err
	}
	return v.render("access/signup", data{"Open": network.SignUp == manage.SignUpOpen, "Contact": network.ContactEmail, "ByMail": p.manage.SendsMail()})
}

func (p *Panel) signUp(v *visit) error {
	if !p.manage.SendsMail() {
		return v.enter(p.manage.SignUp(v.ctx, v.client(), v.newcomer()))
	}
	if err := p.manage.RequestSignUp(v.ctx, v.client(), v.text("email"), v.Language); err != nil {
		return err
	}
	return v.render("access/signup_sent", v.text("email"))
}

func (p *Panel) setUp(v *visit) error {
	return v.enter(p.manage.SetUp(v.ctx, v.client(), v.r.PathValue("secret"), v.newcomer(), manage.SignUpPolicy(v.text("sign_up"))))
}

func (p *Panel) join(purpose store.LinkPurpose) handler {
	return func(v *visit) error {
		return v.enter(p.manage.Join(v.ctx, v.client(), purpose, v.r.PathValue("secret"), v.newcomer()))
	}
}

// linkPage shows the form that a one-time link leads to.
func (p *Panel) linkPage(purpose store.LinkPurpose, template string) handler {
	return func(v *visit) error {
		link, account, err := p.manage.OpenLink(v.ctx, purpose, v.r.PathValue("secret"))
		if market.CodeOf(err) == market.NotFound {
			v.status = http.StatusNotFound
			return v.render("access/dead_link", string(purpose))
		} else if err != nil {
			return err
		}
		return v.render(template, data{"Email": link.Email, "Account": account, "Path": v.r.URL.Path})
	}
}
