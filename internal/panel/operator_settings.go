package panel

import "github.com/trafny/trafny/internal/manage"

func (p *Panel) showNetwork(v *visit) error {
	network, err := p.manage.Network(v.ctx, v.Actor)
	if err != nil {
		return err
	}
	return v.render("operator/settings", data{"Network": network, "Currency": p.manage.Currency(), "Zone": p.manage.Zone(), "SendsMail": p.manage.SendsMail()})
}

func (p *Panel) saveNetwork(v *visit) error {
	network := manage.Network{
		Name: v.text("name"), SignUp: manage.SignUpPolicy(v.text("sign_up")), ContactEmail: v.text("contact_email"), ContactAddress: v.text("contact_address"),
		TransferDetails: v.text("transfer_details"), SharePercent: v.integer("share_percent"), MinPayout: v.amount("min_payout_micros"),
	}
	if v.bad != nil {
		return v.bad
	}
	if _, err := p.manage.SetNetwork(v.ctx, v.Actor, network); err != nil {
		return err
	}
	return v.done("/operator/settings", v.T("common.saved"))
}
