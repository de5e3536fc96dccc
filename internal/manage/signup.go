package manage

import (
	"cmp"
	"context"
	"errors"
	netmail "net/mail"
	"slices"
	"strings"

	"github.com/trafny/trafny/internal/locale"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// Newcomer is what a person gives to get a login. Name and the roles matter only when an account is opened with it.
type Newcomer struct {
	Email, Password, Language string
	Name                      string
	Publisher, Advertiser     bool
}

// IsSetUp reports whether the operator has a login.
func (s *Service) IsSetUp(ctx context.Context) (bool, error) { return s.read().HasOperatorLogin(ctx) }

// SetUpLink returns a new link at which the operator makes the first login, or "" once there is one.
func (s *Service) SetUpLink(ctx context.Context, actor Actor) (string, error) {
	if err := actor.may(Operator, toChange); err != nil {
		return "", err
	}
	return change(ctx, s, func(tx *store.Tx) (string, error) {
		if done, err := tx.HasOperatorLogin(ctx); done || err != nil {
			return "", err
		}
		link, err := s.addLink(ctx, tx, store.SetUpLink, 0, "")
		return link.URL, err
	})
}

// SetUp makes the operator's first login with the secret of a set-up link, names the network, and returns a session's secret.
func (s *Service) SetUp(ctx context.Context, client Client, secret string, who Newcomer, signUp SignUpPolicy) (session string, err error) {
	if _, err := s.liveLink(ctx, s.read(), store.SetUpLink, secret); err != nil {
		return "", err
	}
	return s.admit(ctx, client, who, func(tx *store.Tx) (market.ID, error) {
		if done, err := tx.HasOperatorLogin(ctx); done || err != nil {
			return 0, cmp.Or(err, errDeadLink)
		}
		account, err := s.OperatorAccount(ctx, tx)
		if err != nil {
			return 0, err
		}
		network, err := readNetwork(ctx, &tx.Reader)
		account.Name, network.Name, network.SignUp = who.Name, who.Name, signUp
		if err := cmp.Or(err, account.Validate(), network.validate()); err != nil {
			return 0, err
		}
		// Set-up links are the ones made for no address.
		return account.ID, cmp.Or(tx.PutAccount(ctx, &account), tx.PutSetting(ctx, networkSetting, network), tx.DeleteLinksTo(ctx, ""))
	})
}

// SignUp opens an account for anyone, if the operator allows that, and returns a session's secret.
func (s *Service) SignUp(ctx context.Context, client Client, who Newcomer) (session string, err error) {
	if err := s.throttleClient(client); err != nil {
		return "", err
	}
	return s.admit(ctx, client, who, func(tx *store.Tx) (market.ID, error) {
		return s.openAccount(ctx, tx, who, SignUpOpen)
	})
}

// Join makes a login with the secret of an invitation, under the address that was invited, and returns a session's secret.
func (s *Service) Join(ctx context.Context, client Client, secret string, who Newcomer) (session string, err error) {
	link, err := s.liveLink(ctx, s.read(), store.InvitationLink, secret)
	if err != nil {
		return "", err
	}
	who.Email = link.Email
	return s.admit(ctx, client, who, func(tx *store.Tx) (market.ID, error) {
		if _, err := s.liveLink(ctx, &tx.Reader, store.InvitationLink, secret); err != nil {
			return 0, err
		}
		if err := tx.DeleteLinksTo(ctx, link.Email); err != nil || link.AccountID != 0 {
			return link.AccountID, err
		}
		return s.openAccount(ctx, tx, who, SignUpOpen, SignUpByInvitation)
	})
}

// admit gives a newcomer a login and a session in the account that the callback finds or opens.
func (s *Service) admit(ctx context.Context, client Client, who Newcomer, into func(tx *store.Tx) (market.ID, error)) (session string, err error) {
	login := store.Login{ID: market.NewID(), Email: foldEmail(who.Email), Language: cmp.Or(who.Language, locale.Languages[0]), CreatedAt: s.stamp()}
	if err := cmp.Or(checkEmail("email", login.Email), checkLanguage(login.Language)); err != nil {
		return "", err
	}
	if login.PasswordHash, err = s.hashPassword(ctx, who.Password); err != nil {
		return "", err
	}
	return change(ctx, s, func(tx *store.Tx) (string, error) {
		if login.AccountID, err = into(tx); err != nil {
			return "", err
		}
		if err := checkEmailFree(ctx, tx, login.Email); err != nil {
			return "", err
		}
		self := Actor{AccountID: login.AccountID, Name: login.Email}
		if err := cmp.Or(tx.PutLogin(ctx, &login), s.audit(ctx, tx, self, "login.add", login.ID, login.Email)); err != nil {
			return "", err
		}
		return s.openSession(ctx, tx, client, &login)
	})
}

func (s *Service) openAccount(ctx context.Context, tx *store.Tx, who Newcomer, allowedUnder ...SignUpPolicy) (market.ID, error) {
	network, err := readNetwork(ctx, &tx.Reader)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(allowedUnder, network.SignUp) {
		return 0, market.Errorf(market.Forbidden, "this network is not open for sign-up: ask its operator for an invitation")
	}
	account := market.Account{
		ID: market.NewID(), Name: strings.TrimSpace(who.Name), Publisher: who.Publisher, Advertiser: who.Advertiser,
		// Nobody's name is published until they say that it may be.
		Confidential: true, SharePercent: network.SharePercent, CreatedAt: s.stamp(),
	}
	if err := cmp.Or(account.Validate(), checkRoles(&account)); err != nil {
		return 0, err
	}
	return account.ID, tx.PutAccount(ctx, &account)
}

func checkRoles(account *market.Account) error {
	if !account.Publisher && !account.Advertiser && !account.Operator {
		return market.Invalidf("roles", "choose at least one role")
	}
	return nil
}

func checkEmail(field, email string) error {
	// 254 bytes is the most that SMTP carries.
	if parsed, err := netmail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > 254 {
		return market.Invalidf(field, "%.80q is not an e-mail address such as name@example.com", email)
	}
	return nil
}

func checkEmailFree(ctx context.Context, tx *store.Tx, email string) error {
	_, err := tx.LoginByEmail(ctx, email)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return cmp.Or(err, market.Invalidf("email", "this address already has a login"))
}

func checkLanguage(language string) error {
	if !slices.Contains(locale.Languages, language) {
		return market.Invalidf("language", "the language must be en or pl")
	}
	return nil
}
