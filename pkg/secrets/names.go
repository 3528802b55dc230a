package secrets

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// secrecy is what the name of a variable, field, flag or header says about its value.
type secrecy int

const (
	ordinary secrecy = iota
	// maybeSecret names, such as key and code, mostly hold something else.
	maybeSecret
	// keyName names hold a key or token, or the name of one.
	keyName
	passwordName
)

const (
	passwordParts lexicon.Set = "pass pwd pw passcode pswd psk masterauth rootpw bindpw passin passout"
	// notPasswords end like dbpass and storepass.
	notPasswords lexicon.Set = "bypass compass surpass encompass overpass askpass multipass lastpass gopass getpass"
	keyParts     lexicon.Set = `secrets credential credentials creds pepper salt pat authorization bearer cookie jwt mnemonic
		apikey authkey accesskey secretkey privatekey privkey appkey masterkey licensekey`
	// keyKinds make the word key that follows them a secret.
	keyKinds lexicon.Set = `api access secret private auth signing encryption master license licence account role app application
		subscription functions service client shared admin deploy write ingest unseal session consumer hmac routing integration`
	maybeParts lexicon.Set = "key keys auth sig signature code pin otp totp session sid sessionid seed login dsn nonce hash tok webhook"
	// aboutParts, after the secret-like part, say that the value is about the secret: TOKEN_FILE, secretName.
	aboutParts lexicon.Set = `file files path dir name names id ids arn url uri ref type length len ttl expiry expires expiration lifetime
		count limit size stdin fd env var command cmd policy enabled required prompt field header endpoint issuer audience version store
		manager provider helper format method mode at date reset timeout jar location prefix encryption authentication`
	// switchParts, before it, make a flag a switch: --no-password, --ask-become-pass.
	switchParts lexicon.Set = "no ask prompt skip show hide use has is without require generate max min num"
)

// secrecyOf judges a name by its parts, wherever they stand in it: DB_PASSWORD_PROD, clientSecret, X-Api-Key.
func secrecyOf(name string) secrecy {
	if len(name) < 2 || len(name) > 200 {
		return ordinary
	}
	switch name {
	case "--secret", "--secrets", "--cookie": // these mostly name one
		return maybeSecret
	case "secret_id", "SECRET_ID": // Vault's AppRole
		return keyName
	}
	parts, result := nameParts(name), ordinary
	for i, part := range parts {
		switch {
		case isPasswordPart(part):
			result = passwordName
		case keyParts.Has(part), strings.HasSuffix(part, "token"), strings.HasSuffix(part, "secret"),
			part == "key" && i > 0 && (keyKinds.Has(parts[i-1]) || strings.Contains(name, "_KEY")),
			part == "auth" && i == len(parts)-1 && strings.Contains(name, "_"):
			result = max(result, keyName)
		case result >= keyName && aboutParts.Has(part):
			result = maybeSecret
		case maybeParts.Has(part) && i == len(parts)-1:
			result = max(result, maybeSecret)
		}
	}
	if result > maybeSecret && switchParts.Has(parts[0]) {
		return maybeSecret
	}
	return result
}

func isPasswordPart(part string) bool {
	return passwordParts.Has(part) || strings.HasSuffix(part, "pass") && !notPasswords.Has(part) ||
		strings.HasSuffix(part, "password") || strings.HasSuffix(part, "passwd") || strings.HasSuffix(part, "passphrase")
}

// nameParts gives the lower-case words of snake_case, kebab-case, dotted and camelCase names. Digits part words too.
func nameParts(name string) []string {
	parts, lower, start := make([]string, 0, 4), []byte(name), 0
	for i, c := range lower {
		if isUpper(c) {
			lower[i] |= 0x20
		}
	}
	folded := string(lower)
	for i := 0; i <= len(name); i++ {
		isLetter := i < len(name) && isLower(folded[i])
		startsWord := isLetter && i > 0 && isUpper(name[i]) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
		if isLetter && !startsWord {
			continue
		}
		if i > start {
			parts = append(parts, folded[start:i])
		}
		if start = i; !isLetter {
			start++
		}
	}
	return parts
}

func hasPart(name string, parts lexicon.Set) bool {
	return slices.ContainsFunc(nameParts(name), parts.Has)
}

// noteNamed records the value of a name. Certain says that it is assigned or quoted, and so no word of a sentence.
func (s *search) noteNamed(name string, value passage, certain bool) {
	switch secrecy := secrecyOf(name); {
	case secrecy == passwordName && certain && name != "PWD":
		s.note(value, passwordAssignment, byPlace)
	case secrecy >= keyName:
		s.note(value, namedSecret, byHint)
	case secrecy == maybeSecret:
		s.note(value, namedSecret, byLook)
	case isVariableName(name) && LooksLikePassword(value.text) && !hasPart(name, idParts):
		s.note(value, passwordLike, byGuess)
	}
}

// IsSecretName reports whether a variable or field of this name holds a secret, such as STRIPE_KEY or db.password.
func IsSecretName(name string) bool { return secrecyOf(name) >= keyName && name != "PWD" }
