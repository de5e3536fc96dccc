package panel

import "cmp"

func (p *Panel) showBooks(v *visit) error {
	today := p.manage.Today()
	books, booksErr := p.manage.Books(v.ctx, v.Actor)
	statement, err := p.manage.NetworkStatement(v.ctx, v.Actor, cmp.Or(v.day("month"), today))
	if err := cmp.Or(booksErr, err); err != nil {
		return err
	}
	page := data{"Books": books, "Statement": statement, "Earlier": statement.From - 1}
	if statement.To < today {
		page["Later"] = statement.To + 1
	}
	if v.checked("verify") {
		if page["Verification"], err = p.manage.VerifyBooks(v.ctx, v.Actor); err != nil {
			return err
		}
	}
	return v.render("operator/books", page)
}
