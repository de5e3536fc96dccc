package panel

import (
	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/market"
)

func (p *Panel) showAccounts(v *visit) error {
	accounts, err := p.manage.Accounts(v.ctx, v.Actor, v.text("q"), v.paging())
	if err != nil {
		return err
	}
	return v.render("operator/accounts", paged(v, accounts, func(account manage.AccountWithFunds) market.ID { return account.ID }))
}

func (p *Panel) showNewAccount(v *visit) error { return p.renderNewAccount(v, "") }

func (p *Panel) renderNewAccount(v *visit, newLink string) error {
	invited, err := p.manage.AccountInvitations(v.ctx, v.Actor)
	if err != nil {
		return err
	}
	return v.render("operator/account_new", data{"Invited": invited, "NewLink": newLink, "Mailed": p.manage.SendsMail()})
}

func (p *Panel) addAccount(v *visit) error {
	account, err := p.manage.AddAccount(v.ctx, v.Actor, v.nameAndRoles())
	if err != nil {
		return err
	}
	return v.done("/operator/accounts/"+account.ID.String(), v.T("accounts.added"))
}

func (p *Panel) inviteAccount(v *visit) error {
	invitation, err := p.manage.InviteAccount(v.ctx, v.Actor, v.text("email"), v.Language)
	if err != nil {
		return err
	}
	return p.renderNewAccount(v, invitation.URL)
}

func (p *Panel) withdrawInvitation(v *visit) error {
	if err := p.manage.WithdrawInvitation(v.ctx, v.Actor, v.pathID("id")); err != nil {
		return err
	}
	return v.done("/operator/accounts/new", v.T("logins.withdrawn"))
}
